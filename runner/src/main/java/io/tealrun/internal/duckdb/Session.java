package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.CancelledException;
import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A DuckDB connection with a catalog of its own, so that all it creates ends with it. One thread
 * uses it; any thread may cancel it, and interrupting the thread that uses it does so too.
 */
public final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private static final String CANCELLED = "The query was cancelled.";

  private final DuckDBConnection connection;
  private final ComparisonFault.Workaround workaround;
  private final String catalog;
  private final Consumer<Session> onClose;
  private final List<String> attached = new CopyOnWriteArrayList<>();
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();
  private boolean closed;
  private volatile boolean cancelled;
  private volatile @Nullable Thread caller;
  private ZoneId zone = ZoneOffset.UTC;

  Session(
      DuckDBConnection connection,
      ComparisonFault fault,
      String catalog,
      Consumer<Session> onClose) {
    this.connection = connection;
    this.workaround = fault.workaroundFor(connection);
    this.catalog = catalog;
    this.onClose = onClose;
  }

  void start(ZoneId timeZone) {
    zone = timeZone;
    execute("ATTACH ':memory:' AS " + catalog);
    detachAtClose(catalog);
    // The calendar would otherwise follow the machine's locale.
    execute("SET Calendar = 'gregorian'; SET TimeZone = " + string(zoneName(timeZone)));
  }

  /** DuckDB knows fixed offsets by the names that {@link TimeZone} gives them. */
  private static String zoneName(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return zone.getId();
    }
    int seconds = offset.getTotalSeconds();
    if (seconds % 3600 != 0) {
      throw new TealrunException(
          "DuckDB has no time zone " + zone + ". Name a region, such as Asia/Kolkata.");
    }
    return seconds == 0 ? "UTC" : String.format(Locale.ROOT, "Etc/GMT%+d", -seconds / 3600);
  }

  /** The name of this session's own catalog. */
  public String catalog() {
    return catalog;
  }

  /** Runs an action once DuckDB has let go of everything. */
  public void atClose(Runnable action) {
    closers.add(action);
  }

  public void detachAtClose(String database) {
    attached.add(database);
  }

  public void execute(String sql) {
    run(sql, statement -> statement.execute(sql));
  }

  /** Starts adding rows to a TEMP table. The caller flushes and closes the appender. */
  public RowAppender appendTo(String table) {
    try {
      return new RowAppender(
          connection.createAppender("temp", "main", table),
          () -> {
            if (cancelled || Thread.currentThread().isInterrupted()) {
              throw new CancelledException(CANCELLED);
            }
          });
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** Runs a query with a small result. */
  public <T> List<T> list(String sql, RowReader<T> reader) {
    return run(
        sql,
        statement -> {
          List<T> values = new ArrayList<>();
          try (ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
              values.add(reader.read(rows));
            }
          }
          return values;
        });
  }

  /** The first column of a small result. */
  public List<String> strings(String sql) {
    return list(sql, row -> row.getString(1));
  }

  /** The columns that a query would return. */
  public List<Column> describe(String query) {
    return list("DESCRIBE " + query, row -> new Column(row.getString(1), row.getString(2)));
  }

  /** Runs any statement, and keeps whatever rows it returns. */
  public KeptRows keep(String sql) {
    return run(
        sql,
        statement ->
            statement.execute(sql)
                ? KeptRows.of(
                    new JdbcRows(statement.getResultSet(), zone, DuckException::new, () -> {}))
                : KeptRows.changed(statement.getLargeUpdateCount()));
  }

  /**
   * Streams a query. Nothing else may run here until the rows are closed, which ends the session.
   */
  public Rows stream(String query, Function<DuckException, TealrunException> explain) {
    execute("SET jdbc_stream_results = true");
    try {
      ResultSet results = statementFor(query).executeQuery(query);
      var rows =
          new JdbcRows(results, zone, e -> explain.apply(streamFailure(query, e)), this::close);
      return new WatchedRows(rows, () -> advance(rows), this::close);
    } catch (SQLException e) {
      throw streamFailure(query, e);
    } finally {
      caller = null;
    }
  }

  private boolean advance(Rows rows) {
    enter();
    try {
      // Checked afterwards too, because a cancelled stream can look as if it had ended.
      boolean onRow = !cancelled && rows.next();
      if (cancelled) {
        throw new CancelledException(CANCELLED);
      }
      return onRow;
    } finally {
      caller = null;
    }
  }

  /**
   * The driver drops the message of an error in a streamed query, so a second run must learn it.
   */
  private DuckException streamFailure(String query, SQLException failure) {
    try {
      execute("SET jdbc_stream_results = false");
      if (String.valueOf(failure.getMessage()).contains("Invalid result set")) {
        execute("EXPLAIN ANALYZE " + query);
        return new DuckException(
            new SQLException(
                "The query failed, and DuckDB's driver did not say why. A second try did not fail, so it may have run out of memory. Raise the memory limit.",
                failure));
      }
      return new DuckException(failure);
    } catch (DuckException cause) {
      return cause;
    }
  }

  /** Stops the running statement and refuses further ones. */
  public synchronized void cancel() {
    cancelled = true;
    try {
      if (!closed) {
        NativeInterrupt.send(connection);
      }
    } catch (ReflectiveOperationException e) {
      LOG.warn("Cannot cancel a DuckDB statement", e);
    }
  }

  /** Repeats the signal, because DuckDB forgets one that comes just before a statement starts. */
  void awaitCancelled() {
    while (caller != null) {
      cancel();
      LockSupport.parkNanos(1_000_000);
    }
  }

  void cancelIfInterrupted() {
    Thread waiting = caller;
    if (waiting != null && (cancelled || waiting.isInterrupted())) {
      cancel();
    }
  }

  /** Notes which thread is about to wait for DuckDB. */
  private void enter() {
    caller = Thread.currentThread();
    cancelIfInterrupted();
  }

  private <T> T run(String sql, Work<T> work) {
    try (java.sql.Statement statement = statementFor(sql)) {
      return work.run(statement);
    } catch (SQLException e) {
      throw cancelled ? new CancelledException(CANCELLED, e) : new DuckException(e);
    } finally {
      caller = null;
    }
  }

  /** All SQL passes through here, so none can miss the workaround. */
  private java.sql.Statement statementFor(String sql) throws SQLException {
    enter();
    if (cancelled) {
      throw new SQLException(CANCELLED);
    }
    workaround.prepareFor(sql);
    return connection.createStatement();
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    // A second connection detaches, because this one may be in mid-stream or in a failed
    // transaction.
    try (DuckDBConnection cleaner = connection.duplicate();
        java.sql.Statement statement = cleaner.createStatement()) {
      connection.close();
      for (String database : attached) {
        statement.execute("DETACH DATABASE IF EXISTS " + identifier(database));
      }
    } catch (SQLException e) {
      LOG.warn("Cannot close a DuckDB session", e);
    } finally {
      closers.forEach(Runnable::run);
      onClose.accept(this);
    }
  }

  /** Makes a value from the current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private interface Work<T> {
    T run(java.sql.Statement statement) throws SQLException;
  }
}
