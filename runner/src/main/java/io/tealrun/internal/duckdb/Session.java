package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.CancelledException;
import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;

/**
 * A use of DuckDB with a catalog of its own, so that all it creates ends with it. One thread uses
 * it; any thread may cancel it, and interrupting the thread that uses it does so too.
 */
public final class Session implements AutoCloseable {

  private final DuckConnection connection;
  private final Database database;
  private final DefaultSettings settings;
  private final ZoneId zone;
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();
  private final Calls calls;
  private final DeferredViews deferred = new DeferredViews();
  private volatile @Nullable QueryStream stream;

  Session(Database database, DuckConnection connection) {
    this.database = database;
    this.connection = connection;
    this.calls = new Calls(connection.jdbc(), database::report);
    this.settings = database.defaults();
    this.zone = database.settings().timeZone();
  }

  void start() {
    setUp("catalog", "ATTACH ':memory:' AS " + catalog());
    // Without a bar there is no estimate.
    setUp(
        "settings",
        TimeSettings.CALENDAR
            + "; SET enable_progress_bar_print = false; SET enable_progress_bar = true; "
            + TimeSettings.zone(zone));
    applySettings();
  }

  /** The connection's time zone, which a SET does not change. */
  public ZoneId zone() {
    return zone;
  }

  Calls calls() {
    return calls;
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

  /** Runs SQL that every session needs, unless the last one has run the same for that purpose. */
  public void setUp(String purpose, String sql) {
    onConnection(() -> connection.setUp(purpose, sql));
  }

  private void applySettings() {
    for (String sql : connection.settings()) {
      if (SideEffects.isPlainSetting(sql)) {
        settings.noteChange();
        onConnection(() -> connection.execute(sql));
      } else {
        execute(sql);
      }
    }
  }

  /** Makes objects that every session of the database can use, unless this SQL has run already. */
  public void defineForAll(String sql) {
    database.defineOnce(sql);
  }

  /** The name of a table that is made only if no session has made it for an equal key. */
  public String cachedTable(Object key, CachedTables.Maker maker) {
    return database.cachedTables().use(this, key, maker);
  }

  /** Makes a schema of the session's own catalog. */
  public void defineSchema(String name) {
    var schema = new KnownObjects.Name("SCHEMA", catalog(), name);
    define(schema, "CREATE SCHEMA IF NOT EXISTS " + schema.sql());
  }

  /** Makes or replaces a view of the session's own catalog. {@code schema} is a full name. */
  public void defineView(String schema, String name, String query) {
    var view = new KnownObjects.Name("VIEW", schema, name);
    // Binding reads footers, and the query that uses the view binds it anyway.
    String sql = "CREATE OR REPLACE VIEW " + view.sql() + " WITH (DEFER_BINDING) AS " + query;
    makeViewsFor(sql); // Also any deferred view of this name, which would otherwise hide it.
    define(view, sql);
  }

  /**
   * As {@link #defineView}, for a short query of few rows, whose view SQL calls by its name alone.
   * The view is made only for SQL that cannot do without.
   */
  public void deferView(String schema, String name, String query) {
    deferred.add(new DeferredViews.View(schema, name, query));
  }

  private void makeViewsFor(String sql) {
    deferred.takeFor(sql).forEach(view -> defineView(view.schema(), view.name(), view.query()));
  }

  /** Keeps a query's rows as a table of this session. */
  public void defineTable(String name, String query) {
    var table = inMain("TABLE", name);
    create(table, query, "CREATE TABLE " + table.sql() + " AS " + query);
  }

  /**
   * Runs a CREATE VIEW whose name has no schema. Unlike {@link #keep}, it lets the connection serve
   * another session.
   */
  public KeptRows createView(String name, String query, String sql) {
    return create(inMain("VIEW", name), query, sql);
  }

  /** Makes a view that only holds a name, for DuckDB to replace, drop or defend. */
  public void createPlaceholderView(String name) {
    expectSpelledOut(true); // It reads nothing, so earlier sessions' views may stay.
    try {
      createView(name, "SELECT 1", "CREATE VIEW " + identifier(name) + " AS SELECT 1");
    } finally {
      expectSpelledOut(false);
    }
  }

  private KnownObjects.Name inMain(String type, String name) {
    return new KnownObjects.Name(type, catalog() + "." + identifier("main"), name);
  }

  private KeptRows create(KnownObjects.Name object, String query, String sql) {
    connection.objects().dropAtEnd(object);
    noteEffects(query);
    makeViewsFor(sql);
    return runHarmless(sql, statement -> resultOf(statement, sql));
  }

  /**
   * Says whether the SQL to come reads nothing but what it spells out. Unless it does, the views of
   * earlier sessions are dropped first, and later ones have to make them again.
   */
  public void expectSpelledOut(boolean isSpelledOut) {
    connection.objects().spare(isSpelledOut && !database.mayHideNames());
  }

  /**
   * Says that a macro may outlive this session. It can take the place of any function in later SQL.
   */
  public void noteLastingMacro() {
    database.noteHiddenNames();
  }

  private void define(KnownObjects.Name object, String sql) {
    onConnection(() -> connection.define(object, sql));
  }

  private void onConnection(Action action) {
    calls.run(
        () -> {
          action.run();
          return action;
        });
  }

  /**
   * Changes a setting for the rest of the session. It must not be one that {@link #setting} reads.
   */
  public void tune(String setting, String value) {
    connection.spend();
    String sql = "SET SESSION " + setting + " = " + value;
    calls.run(
        () -> {
          try (java.sql.Statement statement = connection.statementFor(sql)) {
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
    return calls.run(() -> connection.evaluate("SELECT " + call, argument));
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
            if (calls.shouldStop()) {
              throw new CancelledException(Calls.CANCELLED);
            }
          });
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }

  public boolean isCancelled() {
    return calls.isCancelled();
  }

  /** Runs a query with a small result. */
  public <T> List<T> list(String sql, RowReader<T> reader) {
    noteEffects(sql);
    String text = withViews(sql);
    return runHarmless(
        text,
        statement -> {
          List<T> values = new ArrayList<>();
          try (ResultSet rows = statement.executeQuery(text)) {
            while (rows.next()) {
              values.add(reader.read(rows));
            }
          }
          return values;
        });
  }

  /** Gives SQL the deferred views that it names: in its text if it can, or else by making them. */
  private String withViews(String sql) {
    Optional<String> inlined = deferred.inlinedIn(sql);
    if (inlined.isEmpty()) {
      makeViewsFor(sql);
    }
    return inlined.orElse(sql);
  }

  /** The first column of a small result. */
  public List<String> strings(String sql) {
    return list(sql, row -> row.getString(1));
  }

  /** Whether a query, which has no LIMIT of its own, returns any row. */
  public boolean hasRows(String query) {
    return !strings(query + " LIMIT 1").isEmpty();
  }

  /** The columns that a query would return. */
  public List<Column> describe(String query) {
    return list("DESCRIBE " + query, row -> new Column(row.getString(1), row.getString(2)));
  }

  /** Runs any statement, and keeps whatever rows it returns. */
  public KeptRows keep(String sql) {
    return run(sql, statement -> resultOf(statement, sql));
  }

  private KeptRows resultOf(java.sql.Statement statement, String sql) throws SQLException {
    return statement.execute(sql)
        ? kept(statement.getResultSet())
        : KeptRows.changed(statement.getLargeUpdateCount());
  }

  private KeptRows kept(ResultSet results) throws SQLException {
    var cursor =
        new Cursor.OfResultSet(results.unwrap(DuckDBResultSet.class), new JavaValues(zone));
    return KeptRows.of(
        new DuckRows(
            DuckRows.describe(results.getMetaData()), cursor, DuckException::new, () -> {}));
  }

  /**
   * Streams a query. Nothing else may run here until the rows are closed, which ends the session.
   */
  public Rows stream(
      String query, Expected expected, Function<DuckException, TealrunException> explain) {
    noteEffects(query);
    makeViewsFor(query);
    try {
      stream = calls.run(() -> new QueryStream(this, connection, query, expected, explain));
      return stream.rows();
    } catch (DuckException e) {
      connection.spend();
      throw QueryStream.withReason(this, query, e);
    }
  }

  /** Stops the running statement and refuses further ones. */
  public void cancel() {
    calls.cancel();
  }

  private <T> T run(String sql, Work<T> work) {
    noteEffects(sql);
    makeViewsFor(sql);
    return runHarmless(sql, work);
  }

  private <T> T runHarmless(String sql, Work<T> work) {
    return calls.run(
        () -> {
          connection.stream(false);
          try (java.sql.Statement statement = connection.statementFor(sql)) {
            return work.run(statement);
          }
        });
  }

  private void noteEffects(String sql) {
    if (SideEffects.mayChangeSession(sql)) {
      connection.spend();
      if (SideEffects.mayChangeSettings(sql)) {
        settings.noteChange();
        if (!SideEffects.isPlainSetting(sql)) {
          database.noteHiddenNames();
        }
      }
    }
  }

  @Override
  public void close() {
    if (!calls.close()) {
      return;
    }
    QueryStream last = stream;
    boolean reusable =
        calls.isIdle() && (last == null || last.isFinished()) && connection.recycle();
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

  private interface Action {
    void run() throws SQLException;
  }

  private interface Work<T> {
    T run(java.sql.Statement statement) throws SQLException;
  }
}
