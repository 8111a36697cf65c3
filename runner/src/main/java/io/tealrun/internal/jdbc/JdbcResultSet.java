package io.tealrun.internal.jdbc;

import io.tealrun.Rows;
import io.tealrun.internal.duckdb.DuckRows;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The methods of a {@link ResultSet} that move and close it. DuckDB's own gives the values, and is
 * what it unwraps to.
 */
final class JdbcResultSet extends TimeGetters {
  private final long maxRows;
  private final @Nullable JdbcStatement statement;

  private final ResultSet proxy;
  private long row;
  private boolean ended;
  private volatile boolean closed;

  /** It closes the rows. A {@code maxRows} of zero is no limit. */
  JdbcResultSet(JdbcTarget target, Rows given, long maxRows, @Nullable JdbcStatement statement)
      throws SQLException {
    super(
        given instanceof DuckRows streamed
            ? streamed
            : (DuckRows) target.open(LiteralRows.query(given)));
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    this.statement = statement;

    this.proxy = Forwarding.proxy(ResultSet.class, this, values);
  }

  ResultSet proxy() {
    return proxy;
  }

  void cancel() {
    rows.cancel();
  }

  void release() {
    closed = true;
    rows.close();
  }

  public boolean next() throws SQLException {
    if (closed) {
      throw new SQLException("The result set is closed.", "24000");
    } else if (!ended && row < maxRows && rows.next()) {
      row++;
      return true;
    }
    ended = true;
    rows.close();
    return false;
  }

  public int getRow() {
    return ended ? 0 : JdbcStatement.narrowed(row);
  }

  public boolean isAfterLast() {
    return ended && row > 0;
  }

  public ResultSetMetaData getMetaData() {
    return metaData;
  }

  public java.sql.@Nullable Statement getStatement() {
    return statement == null ? null : statement.proxy();
  }

  public boolean isClosed() {
    return closed;
  }

  public void close() {
    if (!closed) {
      release();
      Optional.ofNullable(statement).ifPresent(JdbcStatement::resultsClosed);
    }
  }
}
