package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.Objects.requireNonNull;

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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A use of DuckDB with a catalog of its own, so that all it creates ends with it. One thread uses
 * it; any thread may cancel it, and interrupting the thread that uses it does so too.
 */
public final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private static final String CANCELLED = "The query was cancelled.";

  private final DuckConnection connection;
  private final Database database;
  private final DefaultSettings settings;
  private final ZoneId zone;
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();
  private volatile boolean closed;
  private volatile boolean cancelled;
  private volatile @Nullable Thread caller;

  /** The statement whose rows are being streamed, until the last has been read. */
  private volatile java.sql.@Nullable Statement streaming;

  Session(Database database, DuckConnection connection) {
    this.database = database;
    this.connection = connection;
    this.settings = database.defaults();
    this.zone = database.settings().timeZone();
  }

  void start() {
    setUp("ATTACH ':memory:' AS " + catalog());
    // The calendar would otherwise follow the machine's locale.
    setUp("SET Calendar = 'gregorian'; SET TimeZone = " + string(zoneName(zone)));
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
    return connection.catalog();
  }

  /** Runs an action once DuckDB has let go of everything. */
  public void atClose(Runnable action) {
    closers.add(action);
  }

  public void detachAtClose(String database) {
    connection.detachAtClose(database);
  }

  /** Runs SQL that is the same for every session of the database, and harms none that omits it. */
  public void setUp(String sql) {
    call(
        () -> {
          connection.setUp(sql);
          return sql;
        });
  }

  /** Makes objects that every session of the database can use, unless this SQL has run already. */
  public void defineForAll(String sql) {
    database.defineOnce(sql);
  }

  /** Makes a schema of the session's own catalog, given by its full name. */
  public void defineSchema(String name) {
    define("SCHEMA " + name, "CREATE SCHEMA IF NOT EXISTS " + name);
  }

  /** Makes or replaces a view of the session's own catalog, given by its full name. */
  public void defineView(String name, String query) {
    // Binding reads footers, and the query that uses the view binds it anyway.
    define("VIEW " + name, "CREATE OR REPLACE VIEW " + name + " WITH (DEFER_BINDING) AS " + query);
  }

  private void define(String object, String sql) {
    call(
        () -> {
          connection.define(object, sql);
          return sql;
        });
  }

  /**
   * Changes a setting for the rest of the session. It must not be one that {@link #setting} reads.
   */
  public void tune(String setting, String value) {
    connection.spend();
    String sql = "SET SESSION " + setting + " = " + value;
    call(
        () -> {
          try (java.sql.Statement statement = connection.statementFor(sql, /* streamed= */ false)) {
            return statement.execute(sql);
          }
        });
  }

  /** The text of an expression that reads DuckDB's settings and nothing else. */
  public String setting(String expression) {
    return settings.get(expression, () -> strings("SELECT " + expression).get(0));
  }

  /** Whether any SQL in the database may have changed a setting. */
  public boolean settingsMayHaveChanged() {
    return settings.mayHaveChanged();
  }

  /** The text of a function of one text, which is {@code ?} in the call. */
  String evaluate(String call, String argument) {
    return call(() -> connection.evaluate("SELECT " + call, argument));
  }

  public void execute(String sql) {
    run(sql, statement -> statement.execute(sql));
  }

  /** Starts adding rows to a TEMP table. The caller flushes and closes the appender. */
  public RowAppender appendTo(String table) {
    try {
      return new RowAppender(
          connection.jdbc().createAppender("temp", "main", table),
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
    try {
      checkUsable();
      java.sql.Statement statement = statementFor(query, /* streamed= */ true);
      streaming = statement;
      ResultSet results = statement.executeQuery(query);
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
      } else if (!onRow && streaming != null) {
        endStream();
      }
      return onRow;
    } finally {
      caller = null;
    }
  }

  private void endStream() {
    try {
      requireNonNull(streaming).close();
      streaming = null;
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }

  /**
   * The driver drops the message of an error in a streamed query, so a second run must learn it.
   */
  private DuckException streamFailure(String query, SQLException failure) {
    try {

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
        NativeInterrupt.send(connection.jdbc());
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
    return call(
        () -> {
          try (java.sql.Statement statement = statementFor(sql, /* streamed= */ false)) {
            return work.run(statement);
          }
        });
  }

  private <T> T call(Call<T> call) {
    try {
      checkUsable();
      return call.run();
    } catch (SQLException e) {
      throw cancelled ? new CancelledException(CANCELLED, e) : new DuckException(e);
    } finally {
      caller = null;
    }
  }

  private void checkUsable() throws SQLException {
    enter();
    if (cancelled || closed) {
      throw new SQLException(cancelled ? CANCELLED : "Connection was closed");
    }
  }

  private java.sql.Statement statementFor(String sql, boolean streamed) throws SQLException {
    if (SideEffects.mayChangeSession(sql)) {
      connection.spend();
      if (SideEffects.mayChangeSettings(sql)) {
        settings.noteChange();
      }
    }
    return connection.statementFor(sql, streamed);
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    boolean reusable = !cancelled && caller == null && streaming == null && connection.recycle();
    try {
      if (!reusable) {
        connection.close();
      }
      closers.forEach(Runnable::run);
    } finally {
      database.ended(this, reusable ? connection : null);
    }
  }

  /** Makes a value from the current row. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private interface Call<T> {
    T run() throws SQLException;
  }

  private interface Work<T> {
    T run(java.sql.Statement statement) throws SQLException;
  }
}
