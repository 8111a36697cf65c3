package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a result of DuckDB's. What they hold on to is released after the last row, at their
 * close, or when they become unreachable.
 */
public final class DuckRows implements Rows {
  private static final Cleaner CLEANER = Cleaner.create();

  private final List<Column> columns;
  private final Cursor cursor;
  private final Function<SQLException, TealrunException> explain;
  private final Cleaner.Cleanable release;
  private boolean onRow;
  private boolean exhausted;
  private boolean closed;
  private @Nullable TealrunException failure;

  DuckRows(
      List<Column> columns,
      Cursor cursor,
      Function<SQLException, TealrunException> explain,
      Runnable release) {
    this.columns = columns;
    this.cursor = cursor;
    this.explain = explain;
    this.release = CLEANER.register(this, release);
  }

  static List<Column> describe(ResultSetMetaData metadata) throws SQLException {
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
      onRow = !exhausted && cursor.next();
      if (!onRow) {
        exhausted = true;
        release.clean();
      }
      return onRow;
    } catch (SQLException e) {
      throw failed(explain.apply(e));
    } catch (TealrunException e) {
      throw failed(e);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** It is kept, so that asking again cannot look like the end of the rows. */
  private TealrunException failed(TealrunException error) {
    failure = error;
    return error;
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
      return cursor.get(column);
    } catch (SQLException e) {
      throw explain.apply(e);
    } catch (DateTimeException e) {
      throw new TealrunException(
          "Column %s holds a value that java.time cannot represent. Cast it to VARCHAR."
              .formatted(columns.get(column).name()),
          e);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Reads a value of the current row as UTF-8, if its rows and its type allow that. */
  static Utf8Value.Kind read(Rows rows, int column, Utf8Value into) {
    return rows instanceof DuckRows own && own.cursor instanceof Chunk chunk
        ? chunk.read(column, into)
        : Utf8Value.Kind.OTHER;
  }

  /**
   * The driver's result set, if they are read from one. It is on their current row, and only they
   * may move or close it.
   */
  public Optional<ResultSet> resultSet() {
    return cursor.resultSet();
  }

  /** Makes the running or next fetch fail. Any thread may call it. */
  public void cancel() {
    cursor.cancel();
  }

  boolean comeInChunks() {
    return cursor.chunk().isPresent();
  }

  /** The rows of the chunk that it has just entered, which any thread may read. It skips them. */
  Rows takeChunk() {
    onRow = false;
    return new DuckRows(columns, cursor.chunk().orElseThrow().handOver(), explain, () -> {});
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
    closed = true;
    release.clean();
  }
}
