package io.tealrun.internal.jdbc;

import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.sql.Statement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The methods of a {@link Connection}. It is always in auto-commit mode. */
@SuppressWarnings("DoNotCallSuggester") // JDBC calls them.
public final class JdbcConnection {
  private static final String NO_TRANSACTIONS =
      "tealrun has no transactions: each statement, and each prepared batch, is one commit to one table. Leave auto-commit on.";

  private final JdbcTarget target;
  private final boolean ownsTarget;
  private final Connection proxy = Forwarding.proxy(Connection.class, this, null);
  private final Set<JdbcStatement> statements = ConcurrentHashMap.newKeySet();
  private @Nullable DatabaseMetaData ofDuckDb;
  private volatile boolean readOnly;
  private volatile boolean closed;

  private JdbcConnection(JdbcTarget target, boolean ownsTarget) {
    this.target = target;
    this.ownsTarget = ownsTarget;
  }

  /** Closing it closes the target too. */
  public static Connection owning(JdbcTarget target) {
    return new JdbcConnection(target, /* ownsTarget= */ true).proxy;
  }

  static Connection sharing(JdbcTarget target) {
    return new JdbcConnection(target, /* ownsTarget= */ false).proxy;
  }

  Connection proxy() {
    return proxy;
  }

  JdbcTarget target() throws SQLException {
    if (closed) {
      throw new SQLException("The connection is closed.", "08003");
    }
    return target;
  }

  void checkAllowed(List<Statement> script) throws SQLException {
    if (readOnly && target().writes(script)) {
      throw new SQLException("The connection is read-only.", "25006");
    }
  }

  void forget(JdbcStatement statement) {
    statements.remove(statement);
  }

  private <T extends JdbcStatement> T opened(T statement) throws SQLException {
    target();
    statements.add(statement);
    return statement;
  }

  public java.sql.Statement createStatement() throws SQLException {
    return opened(new JdbcStatement(this)).proxy();
  }

  public java.sql.Statement createStatement(int type, int concurrency) throws SQLException {
    checkForwardOnly(type, concurrency);
    return createStatement();
  }

  public java.sql.Statement createStatement(int type, int concurrency, int holdability)
      throws SQLException {
    return createStatement(type, concurrency);
  }

  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return (PreparedStatement) opened(new JdbcPreparedStatement(this, sql)).proxy();
  }

  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    JdbcStatement.checkNoKeys(generatedKeys);
    return prepareStatement(sql);
  }

  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    checkForwardOnly(type, concurrency);
    return prepareStatement(sql);
  }

  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  private static void checkForwardOnly(int type, int concurrency) throws SQLException {
    if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw SqlExceptions.unsupported("Result sets can be neither scrolled nor updated.");
    }
  }

  public String nativeSQL(String sql) {
    return sql;
  }

  public synchronized DatabaseMetaData getMetaData() throws SQLException {
    Sessions sessions = target().sessions().get();
    if (ofDuckDb == null) {
      ofDuckDb = sessions.database().metaData();
    }
    return Forwarding.proxy(DatabaseMetaData.class, new JdbcMetaData(this), ofDuckDb);
  }

  public boolean getAutoCommit() {
    return true;
  }

  public void setAutoCommit(boolean on) throws SQLException {
    if (!on) {
      throw SqlExceptions.unsupported(NO_TRANSACTIONS);
    }
  }

  public void commit() throws SQLException {
    throw SqlExceptions.unsupported(NO_TRANSACTIONS);
  }

  public void rollback() throws SQLException {
    throw SqlExceptions.unsupported(NO_TRANSACTIONS);
  }

  public Savepoint setSavepoint() throws SQLException {
    throw SqlExceptions.unsupported(NO_TRANSACTIONS);
  }

  public int getTransactionIsolation() {
    return Connection.TRANSACTION_NONE;
  }

  public void setTransactionIsolation(int level) throws SQLException {
    if (level != Connection.TRANSACTION_NONE) {
      throw SqlExceptions.unsupported(NO_TRANSACTIONS);
    }
  }

  public boolean isReadOnly() {
    return readOnly || target.lakehouse().readOnly();
  }

  public void setReadOnly(boolean readOnly) {
    this.readOnly = readOnly;
  }

  public String getCatalog() {
    return target.catalog();
  }

  public void setCatalog(@Nullable String catalog) throws SQLException {
    if (catalog != null && !catalog.equalsIgnoreCase(getCatalog())) {
      throw SqlExceptions.unsupported("The lakehouse is chosen when connecting.");
    }
  }

  public String getSchema() {
    return target.lakehouse().schema();
  }

  public void setSchema(@Nullable String schema) throws SQLException {
    if (schema == null || schema.equalsIgnoreCase(getSchema())) {
      return;
    } else if (!ownsTarget) {
      throw SqlExceptions.unsupported(
          "The connections of a data source share their schema. Name other tables as schema.table.");
    }
    target().con().useSchema(schema);
  }

  public int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  public Map<String, Class<?>> getTypeMap() {
    return Map.of();
  }

  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  public void clearWarnings() {}

  public Properties getClientInfo() {
    return new Properties();
  }

  public @Nullable String getClientInfo(String name) {
    return null;
  }

  public void setClientInfo(String name, @Nullable String value) {}

  public void setClientInfo(Properties properties) {}

  public boolean isValid(int seconds) {
    return !closed && !target.sessions().get().database().isClosed();
  }

  public boolean isClosed() {
    return closed;
  }

  public void abort(Executor unused) throws SQLException {
    close();
  }

  public synchronized void close() throws SQLException {
    if (closed) {
      return;
    }
    closed = true;
    statements.forEach(JdbcStatement::close);
    try {
      if (ofDuckDb != null) {
        ofDuckDb.getConnection().close();
      }
    } finally {
      if (ownsTarget) {
        target.con().close();
      }
    }
  }
}
