package io.tealrun.internal.run;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.Expected;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.duckdb.TextTable;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws the first rows of a query with the count of all of them, without fetching a large result
 * into Java. The count is always of the result that the rows came from: only a {@link PlainScan},
 * which gives the same rows every time, is counted by a query of its own.
 */
record Preview(Supplier<LakehouseSession> sessions, Lakehouse lakehouse, Statement query) {
  /**
   * A filter may read the whole table for a few rows, which are then cheaper fetched than counted.
   */
  private static final int FEW_ROWS = 2_000;

  /** The driver hands over about this many values in a fifth of a second. */
  private static final long FEW_VALUES = 1_000_000;

  TextTable draw(int maxRows) {
    try (LakehouseSession session = sessions.get()) {
      Optional<PlainScan> scan = PlainScan.of(query, session, lakehouse);
      if (scan.isPresent()) {
        long limit = Math.max(maxRows + 1L, scan.get().filtered() ? FEW_ROWS : 0);
        return session.query(query, sql -> limitAndCount(session.duckdb(), sql, limit, maxRows));
      }
      Optional<TextTable> table = fetchIfSmall(session, maxRows);
      if (table.isPresent()) {
        return table.get();
      }
    }
    try (LakehouseSession session = sessions.get()) {
      return session.query(query, sql -> countInOnePass(session.duckdb(), sql, maxRows));
    }
  }

  private static TextTable limitAndCount(Session duckdb, String sql, long limit, int maxRows) {
    KeptRows first = duckdb.keep(sql + "\nLIMIT " + limit);
    long count = first.rows().size();
    if (count == limit) {
      count = duckdb.list("SELECT count(*) FROM (" + sql + "\n)", row -> row.getLong(1)).get(0);
    }
    return first.draw(maxRows, count);
  }

  /** Empty once fetching has cost more than starting the query again would. */
  private Optional<TextTable> fetchIfSmall(LakehouseSession session, int maxRows) {
    long start = System.nanoTime();
    try (Rows rows = session.stream(query, Expected.FEW_ROWS)) {
      boolean onRow = rows.next();
      long untilFirstRow = System.nanoTime() - start;
      int width = rows.columns().size();
      long fewRows = maxRows + FEW_VALUES / width;
      List<List<@Nullable Object>> shown = new ArrayList<>();
      long count = 0;
      for (; onRow; onRow = rows.next()) {
        if (count++ < maxRows) {
          shown.add(IntStream.range(0, width).mapToObj(rows::get).toList());
        } else if (count > fewRows && System.nanoTime() - start > 2 * untilFirstRow) {
          return Optional.empty();
        }
      }
      return Optional.of(new KeptRows(rows.columns(), shown).draw(maxRows, count));
    }
  }

  /**
   * DuckDB numbers the rows as they stream by, and passes on the first ones and the last. Unlike
   * {@code count(*)}, this evaluates every column, and so meets an error in any row.
   */
  private static TextTable countInOnePass(Session duckdb, String sql, int maxRows) {
    KeptRows numbered =
        duckdb.keep(
            "SELECT *, row_number() OVER () AS tealrun__row FROM ("
                + sql
                + "\n) QUALIFY row_number() OVER () <= "
                + maxRows
                + " OR lead(true) OVER () IS NULL");
    // A subquery renames columns that share a name.
    List<Column> named = duckdb.describe(sql);
    List<Column> columns =
        IntStream.range(0, named.size())
            .mapToObj(i -> new Column(named.get(i).name(), numbered.columns().get(i).type()))
            .toList();
    List<List<@Nullable Object>> rows = numbered.rows();
    long count =
        !rows.isEmpty() && rows.get(rows.size() - 1).get(columns.size()) instanceof Long last
            ? last
            : 0;
    return new KeptRows(columns, rows).draw(maxRows, count);
  }
}
