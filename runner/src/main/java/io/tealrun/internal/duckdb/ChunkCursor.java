package io.tealrun.internal.duckdb;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** Reads a result of {@link FlatVector}s chunk by chunk, which is far quicker than through JDBC. */
final class ChunkCursor implements Cursor {
  private static final String DRIVERS_PREFIX = "Query failed: ";

  private final DuckDBChunkedResult result;
  private final JavaValues values;
  private final int[] scales;
  private final FlatVector[] vectors;
  private int rows;
  private int row;

  /** Starts the statement's query. */
  ChunkCursor(DuckDBPreparedStatement statement, JavaValues values) throws SQLException {
    ResultSetMetaData columns = statement.getMetaData();
    this.values = values;
    this.scales = new int[columns.getColumnCount()];
    for (int i = 0; i < scales.length; i++) {
      scales[i] = columns.getScale(i + 1);
    }
    this.vectors = new FlatVector[scales.length];
    try {
      this.result = statement.query();
    } catch (SQLException e) {
      throw inDuckDbsWords(e);
    }
  }

  @Override
  public boolean nextInHand() {
    if (row + 1 >= rows) {
      return false;
    }
    row++;
    return true;
  }

  @Override
  public boolean next() throws SQLException {
    if (nextInHand()) {
      return true;
    }
    try {
      while (result.nextChunk()) {
        if (result.chunk().rowCount() > 0) {
          copy(result.chunk());
          return true;
        }
      }
      Driver.checkSucceeded(result);
      return false;
    } catch (SQLException e) {
      throw inDuckDbsWords(e);
    } catch (IllegalStateException closed) {
      throw new SQLException(closed.getMessage(), closed);
    }
  }

  private void copy(DuckDBDataChunkReader chunk) throws SQLException {
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = new FlatVector(chunk.vector(i), scales[i], values);
    }
    rows = (int) chunk.rowCount();
    row = 0;
  }

  private static SQLException inDuckDbsWords(SQLException error) {
    String message = String.valueOf(error.getMessage());
    return message.startsWith(DRIVERS_PREFIX)
        ? new SQLException(message.substring(DRIVERS_PREFIX.length()), error)
        : error;
  }

  @Override
  public @Nullable Object get(int column) {
    return vectors[column].get(row);
  }

  @Override
  public Utf8Value.Kind read(int column, Utf8Value into) {
    return vectors[column].read(row, into);
  }

  @Override
  public void close() throws SQLException {
    result.close();
  }
}
