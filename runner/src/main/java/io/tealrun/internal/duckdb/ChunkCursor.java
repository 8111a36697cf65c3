package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** Reads a result of {@link FlatVector}s chunk by chunk, which is far quicker than through JDBC. */
final class ChunkCursor implements Cursor {
  private static final String DRIVERS_PREFIX = "Query failed: ";

  private final DuckDBChunkedResult result;
  private final JavaValues values;
  private Chunk chunk = new Chunk(new FlatVector[0], 0);

  /** Starts the statement's query. */
  ChunkCursor(DuckDBPreparedStatement statement, JavaValues values) throws SQLException {
    this.values = values;
    try {
      this.result = statement.query();
    } catch (SQLException e) {
      throw inDuckDbsWords(e);
    }
  }

  /** DuckDB binds a query again to run it, by when another thread may have replaced its tables. */
  boolean has(List<Column> columns) {
    if (result.columnCount() != columns.size()) {
      return false;
    }
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).name().equals(result.columnName(i))
          || FlatVector.typeId(columns.get(i)) != result.columnTypeId(i)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean nextInHand() {
    return chunk.next();
  }

  @Override
  public boolean next() throws SQLException {
    if (nextInHand()) {
      return true;
    }
    try {
      while (result.nextChunk()) {
        if (result.chunk().rowCount() > 0) {
          chunk = copy(result.chunk());
          return chunk.next();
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

  private Chunk copy(DuckDBDataChunkReader source) throws SQLException {
    var vectors = new FlatVector[(int) source.columnCount()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = new FlatVector(source.vector(i), values);
    }
    return new Chunk(vectors, (int) source.rowCount());
  }

  private static SQLException inDuckDbsWords(SQLException error) {
    String message = String.valueOf(error.getMessage());
    return message.startsWith(DRIVERS_PREFIX)
        ? new SQLException(message.substring(DRIVERS_PREFIX.length()), error)
        : error;
  }

  @Override
  public @Nullable Object get(int column) {
    return chunk.get(column);
  }

  @Override
  public Optional<Chunk> chunk() {
    return Optional.of(chunk);
  }

  @Override
  public void close() throws SQLException {
    result.close();
  }
}
