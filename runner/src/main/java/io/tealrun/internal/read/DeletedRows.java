package io.tealrun.internal.read;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.duckdb.Session.NumberSink;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Deletion vectors as a DuckDB table of bitmaps, with one row for each 64 rows of a data file among
 * which any is deleted.
 */
final class DeletedRows {
  private static final String SCHEMA = "tealrun_deleted_rows";
  private static final AtomicLong TABLE_IDS = new AtomicLong();

  private DeletedRows() {}

  /** The join that drops deleted rows from a scan of {@code files}; no text if there are none. */
  static String antiJoin(
      Session session, DeltaTable table, List<DataFile> files, String fileIndex, String rowNumber) {
    if (files.stream().allMatch(file -> file.deletionVector().isEmpty())) {
      return "";
    }
    String name = "bitmaps_" + TABLE_IDS.incrementAndGet();
    String schema = session.catalog() + "." + SCHEMA;
    String qualified = schema + "." + name;
    session.execute("CREATE SCHEMA IF NOT EXISTS " + schema);
    session.execute("CREATE TABLE " + qualified + " (file BIGINT, word BIGINT, bits BIGINT)");
    session.appendNumbers(
        SCHEMA,
        name,
        rows -> {
          for (int i = 0; i < files.size(); i++) {
            appendWords(rows, i, DeletionVectors.positions(table, files.get(i)));
          }
        });
    return String.format(
        Locale.ROOT,
        " ANTI JOIN %1$s AS deleted ON deleted.file = %2$s AND deleted.word = %3$s >> 6"
            + " AND (deleted.bits >> (%3$s & 63)) & 1 = 1",
        qualified,
        fileIndex,
        rowNumber);
  }

  private static void appendWords(NumberSink rows, int file, long[] positions) {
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
