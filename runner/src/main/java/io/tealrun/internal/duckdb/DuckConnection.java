package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.identifier;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A DuckDB connection with a catalog of its own, which serves one {@link Session} at a time.
 * Opening one takes longer than a small query, so it serves another if the last has left nothing in
 * it but {@link KnownObjects}.
 */
final class DuckConnection {
  private static final Logger LOG = LoggerFactory.getLogger(DuckConnection.class);

  private final DuckDBConnection jdbc;
  private final ComparisonFault.Workaround workaround;
  private final String catalog;
  private final List<String> settings;
  private final List<String> attached = new CopyOnWriteArrayList<>();
  private final Map<String, String> setUp = new HashMap<>();
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  private final KnownObjects objects = new KnownObjects();
  private volatile boolean spent;
  private boolean streams;

  DuckConnection(
      DuckDBConnection jdbc, ComparisonFault fault, String catalog, List<String> settings) {
    this.settings = settings;
    this.jdbc = jdbc;
    this.workaround = fault.workaroundFor(jdbc);
    this.catalog = catalog;
    attached.add(catalog);
  }

  String catalog() {
    return catalog;
  }

  /** The user's SET statements that its sessions run first. It serves no session with others. */
  List<String> settings() {
    return settings;
  }

  DuckDBConnection jdbc() {
    return jdbc;
  }

  void detachAtClose(String database) {
    attached.add(database);
    spend();
  }

  /** Keeps it from serving another session. */
  void spend() {
    spent = true;
  }

  /** Readies it for another session, if it can serve one. */
  boolean recycle() {
    if (spent || workaround.isOnForGood()) {
      return false;
    }
    try {
      objects.endSession(this::execute);
      return true;
    } catch (SQLException e) {
      LOG.debug("Cannot drop a session's objects, so its connection is closed", e);
      return false;
    }
  }

  KnownObjects objects() {
    return objects;
  }

  void setUp(String purpose, String sql) throws SQLException {
    if (!sql.equals(setUp.get(purpose))) {
      setUp.remove(purpose);
      execute(sql);
      setUp.put(purpose, sql);
    }
  }

  void define(KnownObjects.Name object, String sql) throws SQLException {
    if (!objects.isLeftOver(object, sql)) {
      workaround.prepareFor(sql);
      execute(sql);
    }
    objects.noteDefined(object, sql);
  }

  /** A statement for this SQL, which must be the next to run. None can miss the workaround. */
  java.sql.Statement statementFor(String sql) throws SQLException {
    readyFor(sql);
    return jdbc.createStatement();
  }

  /** Says whether the result sets to come are made as they are read. */
  void stream(boolean streamed) throws SQLException {
    if (streams != streamed) {
      execute("SET jdbc_stream_results = " + streamed);
      streams = streamed;
    }
  }

  /** As {@link #statementFor}, with the SQL prepared. */
  DuckDBPreparedStatement prepare(String sql) throws SQLException {
    readyFor(sql);
    return jdbc.prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
  }

  private void readyFor(String sql) throws SQLException {
    objects.readyFor(sql, this::execute);
    workaround.prepareFor(sql);
  }

  /** The value of a query that names no table and compares nothing, for one argument. */
  String evaluate(String query, String argument) throws SQLException {
    PreparedStatement statement = prepared.get(query);
    // The driver closes a statement that fails.
    if (statement == null || statement.isClosed()) {
      statement = jdbc.prepareStatement(query);
      prepared.put(query, statement);
    }
    statement.setString(1, argument);
    try (ResultSet row = statement.executeQuery()) {
      row.next();
      return row.getString(1);
    }
  }

  /** Runs SQL that reads no relation and compares nothing. */
  void execute(String sql) throws SQLException {
    try (java.sql.Statement statement = jdbc.createStatement()) {
      statement.execute(sql);
    }
  }

  void close() {
    // A second connection detaches, because this one may be in mid-stream or in a failed
    // transaction.
    try (DuckDBConnection cleaner = jdbc.duplicate();
        java.sql.Statement statement = cleaner.createStatement()) {
      jdbc.close();
      for (String database : attached) {
        statement.execute("DETACH DATABASE IF EXISTS " + identifier(database));
      }
    } catch (SQLException e) {
      LOG.warn("Cannot close a DuckDB session", e);
    }
  }
}
