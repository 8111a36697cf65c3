package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/** A cursor over a result that DuckDB streams. It owns the result set. */
public final class JdbcRows implements Rows {
  private final ResultSet results;
  private final JavaValues values;
  private final Function<SQLException, TealrunException> explain;
  private final Runnable onClose;
  private final List<Column> columns;
  private boolean onRow;
  private boolean closed;
  private @Nullable TealrunException failure;

  /**
   * Takes over an open result set.
   *
   * @param zone the session's time zone, in which instants are given
   * @param onClose runs exactly once, after the result set is closed, even if this constructor
   *     fails
   */
  public JdbcRows(
      ResultSet results,
      ZoneId zone,
      Function<SQLException, TealrunException> explain,
      Runnable onClose) {
    this.results = results;
    this.values = new JavaValues(zone);
    this.explain = explain;
    this.onClose = onClose;
    try {
      this.columns = describe(results.getMetaData());
    } catch (SQLException e) {
      close();
      throw explain.apply(e);
    }
  }

  private static List<Column> describe(ResultSetMetaData metadata) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      columns.add(new Column(metadata.getColumnLabel(i), metadata.getColumnTypeName(i)));
    }
    return List.copyOf(columns);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean next() {
    requireUsable();
    try {
      onRow = results.next();
      return onRow;
    } catch (SQLException e) {
      // Kept, so that asking again cannot look like the end of the rows.
      failure = explain.apply(e);
      throw failure;
    }
  }

  @Override
  public @Nullable Object get(int column) {
    requireUsable();
    if (!onRow) {
      throw new TealrunException(
          "There is no current row. Call get only after next returned true.");
    }
    if (column < 0 || column >= columns.size()) {
      throw new TealrunException(
          "There is no column %s. The result has %s, counted from 0."
              .formatted(column, columns.size()));
    }
    try {
      return values.read(Cell.current(results.unwrap(DuckDBResultSet.class), column));
    } catch (SQLException e) {
      throw explain.apply(e);
    } catch (DateTimeException e) {
      throw new TealrunException(
          "Column %s holds a value that java.time cannot represent. Cast it to VARCHAR."
              .formatted(columns.get(column).name()),
          e);
    }
  }

  private void requireUsable() {
    if (failure != null) {
      throw failure;
    }
    if (closed) {
      throw new TealrunException("These rows are closed. Read them before closing them.");
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      results.close();
    } catch (SQLException e) {
      throw explain.apply(e);
    } finally {
      onClose.run();
    }
  }
}
