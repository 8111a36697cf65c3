package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.duckdb.Session;
import java.nio.LongBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.RoaringBitmap;

/**
 * Deletion vectors as a DuckDB table, by which a scan drops its deleted rows.
 *
 * <p>The table lists those rows, unless they are very many. It then holds bitmaps: one row for each
 * block of 65,536 rows that is deleted whole, and elsewhere one for each word of 64 rows among
 * which any is deleted.
 */
final class DeletedRows {
  private static final AtomicLong TABLE_IDS = new AtomicLong();
  private static final int BLOCK_ROWS = 1 << 16;

  private static final long MOST_LISTED = 500_000;

  private DeletedRows() {}

  /**
   * A query of the live rows of a scan of {@code files}.
   *
   * @param columns its select list
   * @param scan its FROM item, called {@code scan}
   */
  static String select(
      Session session, DeltaTable table, List<DataFile> files, String columns, String scan) {
    long deleted =
        files.stream()
            .flatMap(file -> file.deletionVector().stream())
            .mapToLong(DataFile.DeletionVector::cardinality)
            .sum();
    if (deleted == 0) {
      return "SELECT " + columns + " FROM " + scan;
    }
    String name = "tealrun_deleted_rows_" + TABLE_IDS.incrementAndGet();
    if (deleted > MOST_LISTED) {
      return "SELECT " + columns + " FROM " + scan + antiJoin(session, table, files, name);
    }
    session.execute("CREATE TEMP TABLE " + name + " (position BIGINT)");
    try (RowAppender rows = session.appendTo(name)) {
      for (int i = 0; i < files.size(); i++) {
        long first = (long) i << Integer.SIZE;
        DeletionVectors.positions(table, files.get(i))
            .forEach((int row) -> rows.add(first + Integer.toUnsignedLong(row)));
      }
      rows.flush();
    }
    // DuckDB expects a filter or an anti join to leave a fifth of the rows, and so joins tables in
    // a bad order. It expects an unnest to leave them all.
    return "SELECT * EXCLUDE (tealrun_live) FROM (SELECT %s, unnest(CASE WHEN (%s << 32) + %s NOT IN (FROM %s) THEN [true] END) AS tealrun_live FROM %s)"
        .formatted(columns, ScanQuery.FILE_INDEX, ScanQuery.ROW_NUMBER, name, scan);
  }

  private static String antiJoin(
      Session session, DeltaTable table, List<DataFile> files, String name) {
    session.execute(
        "CREATE TEMP TABLE " + name + " (file BIGINT, block BIGINT, word BIGINT, bits BIGINT)");
    boolean wholeBlocks = false;
    try (RowAppender rows = session.appendTo(name)) {
      for (int i = 0; i < files.size(); i++) {
        wholeBlocks |= append(rows, i, DeletionVectors.positions(table, files.get(i)));
      }
      rows.flush();
    }
    String byBlock = " ANTI JOIN %1$s AS gone ON gone.file = %2$s AND gone.block = %3$s >> 16";
    String byWord =
        " ANTI JOIN %1$s AS deleted ON deleted.file = %2$s AND deleted.word = %3$s >> 6"
            + " AND (deleted.bits >> (%3$s & 63)) & 1 = 1";
    return (wholeBlocks ? byBlock + byWord : byWord)
        .formatted(name, ScanQuery.FILE_INDEX, ScanQuery.ROW_NUMBER);
  }

  /** Tells whether any block is deleted whole. */
  private static boolean append(RowAppender rows, long file, RoaringBitmap positions) {
    boolean wholeBlocks = false;
    for (ContainerPointer block = positions.getContainerPointer();
        block.getContainer() != null;
        block.advance()) {
      long number = block.key();
      if (block.getCardinality() == BLOCK_ROWS) {
        rows.add(file, number, null, null);
        wholeBlocks = true;
        continue;
      }
      LongBuffer words = block.getContainer().toBitmapContainer().toLongBuffer();
      for (int i = 0; i < words.capacity(); i++) {
        if (words.get(i) != 0) {
          rows.add(file, null, number * words.capacity() + i, words.get(i));
        }
      }
    }
    return wholeBlocks;
  }
}
