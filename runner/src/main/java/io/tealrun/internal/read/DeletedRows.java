package io.tealrun.internal.read;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Deletion vectors as a DuckDB table of bitmaps, with one row for each 64 rows of a data file among
 * which any is deleted.
 */
final class DeletedRows {

  private static final AtomicLong TABLE_IDS = new AtomicLong();

  private DeletedRows() {}

  /** The join that drops deleted rows from a scan of {@code files}; no text if there are none. */
  static String antiJoin(
      Session session, DeltaTable table, List<DataFile> files, String fileIndex, String rowNumber) {
    if (files.stream().allMatch(file -> file.deletionVector().isEmpty())) {
      return "";
    }
    String name = "tealrun_deleted_rows_" + TABLE_IDS.incrementAndGet();
    session.execute("CREATE TEMP TABLE " + name + " (file BIGINT, word BIGINT, bits BIGINT)");
    try (RowAppender rows = session.appendTo(name)) {
      for (int i = 0; i < files.size(); i++) {
        appendWords(rows, i, DeletionVectors.positions(table, files.get(i)));
      }
      rows.flush();
    }
    return String.format(
        Locale.ROOT,
        " ANTI JOIN %1$s AS deleted ON deleted.file = %2$s AND deleted.word = %3$s >> 6"
            + " AND (deleted.bits >> (%3$s & 63)) & 1 = 1",
        name,
        fileIndex,
        rowNumber);
  }

  private static void appendWords(RowAppender rows, long file, long[] positions) {
    int next = 0;
    while (next < positions.length) {
      long word = positions[next] >> 6;
      long bits = 0;
      while (next < positions.length && positions[next] >> 6 == word) {
        bits |= 1L << (positions[next++] & 63);
      }
      rows.add(file, word, bits);
    }
  }
}
