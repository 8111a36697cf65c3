package io.tealrun.internal.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Hands out JDBC connections that share one tealrun connection. They cost nothing to open. */
public final class JdbcDataSource implements DataSource {
  private final JdbcTarget target;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  public JdbcDataSource(JdbcTarget target) {
    this.target = target;
  }

  @Override
  public Connection getConnection() {
    return JdbcConnection.sharing(target);
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw SqlExceptions.unsupported(
        "tealrun takes no user or password. Sign in through its builder.");
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter out) {
    logWriter = out;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("tealrun logs through SLF4J.");
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("This is no wrapper for " + type);
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
