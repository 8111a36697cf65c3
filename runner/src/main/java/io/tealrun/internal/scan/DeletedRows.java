package io.tealrun.internal.scan;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeletionVectors;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.ContainerPointer;

/**
 * The deletion vectors of some files as a DuckDB table of bitmaps, by which a scan of those files
 * drops its deleted rows. The table has a row for a word of 64 rows, numbered through all the
 * files.
 *
 * <p>An anti join would be plainer. But DuckDB expects one to leave a fifth of the rows, and then
 * joins a query's tables in an order that can take thirty times as long.
 */
final class DeletedRows {

  private static final int BLOCK_WORDS = 1024;
  private static final String BLOCKS = "tealrun__deleted_blocks";

  /** Up to this many consecutive keys, a join in DuckDB is a look-up in an array. */
  private static final long MOST_LOOKED_UP = 1_000_000;

  /**
   * For so few rows of such small files, a list is quicker than a table, and no plan is at stake.
   */
  private static final int FEW_ROWS = 32;

  private static final long SMALL_FILE_BYTES = 50_000;

  private final Session session;
  private final DeltaTable table;
  private final List<LocalFile> files;
  private final Footers footers;

  DeletedRows(Session session, DeltaTable table, List<LocalFile> files, Footers footers) {
    this.footers = footers;
    this.session = session;
    this.table = table;
    this.files = files;
  }

  static boolean areIn(LocalFile file) {
    return file.logged().deletionVector().filter(vector -> vector.cardinality() != 0).isPresent();
  }

  /**
   * A query of the files' live rows.
   *
   * @param columns its select list
   * @param scan its FROM item, called {@code scan}
   * @param sizeIsKnown whether DuckDB can tell how many rows that has
   */
  String select(String columns, String scan, boolean sizeIsKnown) {
    if (files.stream().noneMatch(DeletedRows::areIn)) {
      return "SELECT " + columns + " FROM " + scan;
    }
    List<DataFile> logged = files.stream().map(LocalFile::logged).toList();
    if (DataFile.bytesIn(logged) < SMALL_FILE_BYTES
        && logged.stream()
                .flatMap(file -> file.deletionVector().stream())
                .mapToLong(DataFile.DeletionVector::cardinality)
                .sum()
            <= FEW_ROWS) {
      return "SELECT %s FROM %s WHERE %s".formatted(columns, scan, isNotListed());
    }
    List<Long> starts = firstWords();
    boolean everyWord = sizeIsKnown && starts.get(files.size()) <= MOST_LOOKED_UP;
    String name =
        session.cachedTable(
            List.of(table.location().identity(), logged, everyWord),
            made -> load(made, starts, everyWord));
    String start =
        files.size() == 1
            ? ""
            : SqlLists.of(starts, "BIGINT") + "[" + ScanQuery.FILE_INDEX + " + 1] + ";
    String join =
        "JOIN %s AS deleted ON deleted.word = %s(%s >> 6)"
            .formatted(name, start, ScanQuery.ROW_NUMBER);
    String bit = "(deleted.bits >> (%s & 63)) & 1".formatted(ScanQuery.ROW_NUMBER);
    // DuckDB expects an unnest to leave every row, unlike a filter.
    return everyWord
        ? "SELECT %s FROM %s %s AND %s = 0".formatted(columns, scan, join, bit)
        : "SELECT * EXCLUDE (tealrun__live) FROM (SELECT %s, unnest(CASE WHEN coalesce(%s, 0) = 0 THEN [true] END) AS tealrun__live FROM %s LEFT %s)"
            .formatted(columns, bit, scan, join);
  }

  private String isNotListed() {
    List<String> deleted = new ArrayList<>();
    for (int file = 0; file < files.size(); file++) {
      for (int row : DeletionVectors.positions(table, files.get(file).logged())) {
        deleted.add(String.valueOf(((long) file << Integer.SIZE) + Integer.toUnsignedLong(row)));
      }
    }
    return "(%s << %s) + %s NOT IN (%s)"
        .formatted(
            ScanQuery.FILE_INDEX, Integer.SIZE, ScanQuery.ROW_NUMBER, String.join(", ", deleted));
  }

  /** Each file's first word, and then the end. Footers count the rows, as the log may be wrong. */
  private List<Long> firstWords() {

    List<Long> starts = new ArrayList<>(List.of(0L));
    for (long rows : footers.rowCounts(session, table, files)) {
      long words = (rows + Long.SIZE - 1) / Long.SIZE;
      starts.add(starts.get(starts.size() - 1) + words);
    }
    return starts;
  }

  /** Unless {@code everyWord}, only the words with a deleted row. */
  private long load(String name, List<Long> starts, boolean everyWord) {
    session.execute("CREATE OR REPLACE TEMP TABLE " + BLOCKS + " (first BIGINT, words BIGINT[])");
    long loaded = 0;
    try (RowAppender rows = session.appendTo(BLOCKS)) {
      for (int file = 0; file < files.size(); file++) {
        ContainerPointer next =
            DeletionVectors.positions(table, files.get(file).logged()).getContainerPointer();
        long count = starts.get(file + 1) - starts.get(file);
        for (long word = 0; word < count; word += BLOCK_WORDS) {
          boolean hasDeleted = next.getContainer() != null && next.key() == word / BLOCK_WORDS;
          if (hasDeleted || everyWord) {
            long[] words = new long[(int) Math.min(BLOCK_WORDS, count - word)];
            if (hasDeleted) {
              next.getContainer().toBitmapContainer().toLongBuffer().get(0, words);
              next.advance();
            }
            rows.add(starts.get(file) + word, words);
            loaded +=
                everyWord ? words.length : Arrays.stream(words).filter(bits -> bits != 0).count();
          }
        }
      }
      rows.flush();
    }
    session.execute(
        "CREATE TABLE %s AS FROM (SELECT first + unnest(range(len(words))) AS word, unnest(words) AS bits FROM %s)%s; DROP TABLE %2$s"
            .formatted(name, BLOCKS, everyWord ? "" : " WHERE bits <> 0"));
    return loaded;
  }
}
