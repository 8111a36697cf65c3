package io.tealrun.internal.jdbc;

import static java.util.Objects.requireNonNull;

import io.tealrun.Rows;
import io.tealrun.SqlScript;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.RecentSql;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TokenCursor;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The methods of a {@link java.sql.Statement}. SQL takes the same way as in {@code con.sql}. */
sealed class JdbcStatement permits JdbcPreparedStatement {
  final JdbcConnection connection;
  private final java.sql.Statement proxy;
  private final List<String> batch = new ArrayList<>();
  private volatile @Nullable Execution running;
  private volatile @Nullable JdbcResultSet results;
  private long updateCount = -1;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private boolean closesWithResults;
  private volatile boolean batchCancelled;
  private volatile boolean closed;

  JdbcStatement(JdbcConnection connection) {
    this(connection, java.sql.Statement.class);
  }

  JdbcStatement(JdbcConnection connection, Class<? extends java.sql.Statement> type) {
    this.connection = connection;
    this.proxy = Forwarding.proxy(type, this, null);
  }

  java.sql.Statement proxy() {
    return proxy;
  }

  static void checkNoKeys(int generatedKeys) throws SQLException {
    if (generatedKeys != java.sql.Statement.NO_GENERATED_KEYS) {
      throw SqlExceptions.unsupported("A write gives no generated keys. Query the table for them.");
    }
  }

  static List<Statement> script(String sql, List<@Nullable Object> args) {
    return Parameters.bindArguments(RecentSql.statementsOf(sql), args);
  }

  private static boolean givesRows(List<Statement> script) {
    if (script.isEmpty()) {
      return false;
    }
    Statement last = script.get(script.size() - 1);
    return last.parsed().returnsRows()
        || last.parsed() instanceof ParsedStatement.Upkeep
        || last.parsed() instanceof ParsedStatement.Call
        || new TokenCursor(last.tokens()).atAny("PRAGMA", "EXPLAIN", "EXECUTE")
        || returnsChangedRows(last);
  }

  private static boolean returnsChangedRows(Statement statement) {
    return new TokenCursor(statement.tokens()).skipPast("RETURNING");
  }

  /** Does work in place of any earlier result, so that it can be cancelled. */
  <T> T start(SqlExceptions.Work<T> work) throws SQLException {
    if (closed) {
      throw new SQLException("The statement is closed.", "HY010");
    }
    discardResults();
    var execution = new Execution();
    running = execution;
    return execution.run(timeoutSeconds, work);
  }

  boolean run(List<Statement> script) throws SQLException {
    return start(
        () -> {
          if (!givesRows(script)) {
            updateCount = update(script);
            return false;
          }
          connection.checkAllowed(script);
          results =
              new JdbcResultSet(
                  connection.target(), connection.target().open(script), maxRows, this);
          return true;
        });
  }

  /** Gives the count of changed rows. */
  long update(List<Statement> script) throws SQLException {
    Optional<String> schema =
        script.size() == 1 ? SqlScript.schemaUsedBy(script.get(0).text()) : Optional.empty();
    if (schema.isPresent()) {
      connection.setSchema(schema.get());
      return 0;
    }
    connection.checkAllowed(script);
    try (Rows rows = connection.target().open(script)) {
      if (!script.isEmpty() && returnsChangedRows(script.get(script.size() - 1))) {
        long changed = 0;
        while (rows.next()) {
          changed++;
        }
        return changed;
      }
      // The first value of a CALL or an OPTIMIZE is no count, whatever its type.
      return !rows.columns().isEmpty()
              && rows.next()
              && rows.get(0) instanceof Long count
              && (!givesRows(script) || rows.columns().get(0).name().equals("Count"))
          ? count
          : 0;
    }
  }

  /** The wrong kind is refused before it has run, and not after it has committed. */
  ResultSet runQuery(List<Statement> script) throws SQLException {
    if (!givesRows(script)) {
      throw new SQLException("The statement gives no rows. Use executeUpdate or execute.", "07005");
    }
    run(script);
    return requireNonNull(getResultSet());
  }

  long runUpdate(List<Statement> script) throws SQLException {
    if (!script.isEmpty() && script.get(script.size() - 1).parsed().returnsRows()) {
      throw new SQLException("The statement is a query. Use executeQuery or execute.", "07003");
    }
    return start(() -> updateCount = update(script));
  }

  /** Runs each by itself, and says how far it came if one fails. */
  long[] runEach(List<List<Statement>> scripts) throws SQLException {
    long[] counts = new long[scripts.size()];
    int done = 0;
    batchCancelled = false;
    try {
      for (; done < counts.length; done++) {
        // The entry that was running may have begun its commit, and so have finished.
        if (batchCancelled) {
          throw new SQLException("The batch was cancelled.", "57014");
        }
        List<Statement> script = scripts.get(done);
        counts[done] = SqlExceptions.translating(() -> runUpdate(script));
      }
      return counts;
    } catch (SQLException e) {
      throw batchFailure(e, Arrays.copyOf(counts, done));
    }
  }

  static SQLException batchFailure(SQLException cause, long[] counts) {
    return new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
  }

  static int narrowed(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  private void discardResults() {
    JdbcResultSet last = results;
    results = null;
    updateCount = -1;
    if (last != null) {
      last.release();
    }
  }

  void resultsClosed() {
    if (closesWithResults) {
      close();
    }
  }

  public boolean execute(String sql) throws SQLException {
    return run(script(sql, List.of()));
  }

  public boolean execute(String sql, int generatedKeys) throws SQLException {
    checkNoKeys(generatedKeys);
    return execute(sql);
  }

  public ResultSet executeQuery(String sql) throws SQLException {
    return runQuery(script(sql, List.of()));
  }

  public long executeLargeUpdate(String sql) throws SQLException {
    return runUpdate(script(sql, List.of()));
  }

  public int executeUpdate(String sql) throws SQLException {
    return narrowed(executeLargeUpdate(sql));
  }

  public int executeUpdate(String sql, int generatedKeys) throws SQLException {
    checkNoKeys(generatedKeys);
    return executeUpdate(sql);
  }

  public void addBatch(String sql) throws SQLException {
    batch.add(sql);
  }

  public void clearBatch() {
    batch.clear();
  }

  public long[] executeLargeBatch() throws SQLException {
    try {
      return runEach(batch.stream().map(sql -> script(sql, List.of())).toList());
    } finally {
      clearBatch();
    }
  }

  public int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(JdbcStatement::narrowed).toArray();
  }

  public @Nullable ResultSet getResultSet() {
    JdbcResultSet open = results;
    return open == null ? null : open.proxy();
  }

  public long getLargeUpdateCount() {
    return updateCount;
  }

  public int getUpdateCount() {
    return narrowed(updateCount);
  }

  public boolean getMoreResults() {
    discardResults();
    return false;
  }

  public boolean getMoreResults(int current) {
    return getMoreResults();
  }

  public void cancel() {
    batchCancelled = true;
    Optional.ofNullable(running).ifPresent(Execution::cancel);
    Optional.ofNullable(results).ifPresent(JdbcResultSet::cancel);
  }

  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  public void setQueryTimeout(int seconds) {
    timeoutSeconds = seconds;
  }

  public long getLargeMaxRows() {
    return maxRows;
  }

  public void setLargeMaxRows(long rows) throws SQLException {
    if (rows < 0) {
      throw new SQLException("The most rows cannot be " + rows + ". Zero is no limit.", "HY024");
    }
    maxRows = rows;
  }

  public int getMaxRows() {
    return narrowed(maxRows);
  }

  public void setMaxRows(int rows) throws SQLException {
    setLargeMaxRows(rows);
  }

  public int getFetchSize() {
    return fetchSize;
  }

  public void setFetchSize(int hint) {
    fetchSize = hint;
  }

  public int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  public void setFetchDirection(int hint) {}

  public int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  public int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  public void setEscapeProcessing(boolean hint) {}

  public void setPoolable(boolean hint) {}

  public boolean isPoolable() {
    return false;
  }

  public @Nullable SQLWarning getWarnings() {
    return null;
  }

  public void clearWarnings() {}

  public Connection getConnection() {
    return connection.proxy();
  }

  public void closeOnCompletion() {
    closesWithResults = true;
  }

  public boolean isCloseOnCompletion() {
    return closesWithResults;
  }

  public boolean isClosed() {
    return closed;
  }

  public void close() {
    closed = true;
    Optional.ofNullable(running).ifPresent(Execution::cancel);
    discardResults();
    connection.forget(this);
  }
}
