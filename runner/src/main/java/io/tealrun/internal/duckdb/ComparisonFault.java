package io.tealrun.internal.duckdb;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.ComparisonProof;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.BoundedCache;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one database's answers right on a miscompiled DuckDB, such as 2.0.0 for Linux on arm64.
 *
 * <p>Such a build overwrites live registers in the loops that compare two flat vectors of HUGEINT,
 * UUID or wide DECIMAL and yield booleans. One of DuckDB's debug settings turns every flat vector
 * into a dictionary, which takes another loop. That costs CPU, so the setting is on for each
 * statement except those that {@link ComparisonProof} clears. Threads may share this.
 */
final class ComparisonFault {
  private static final Logger LOG = LoggerFactory.getLogger(ComparisonFault.class);

  private static final String AVOID = "SET SESSION debug_verify_vector = 'dictionary_expression'";
  private static final String STOP_AVOIDING = "SET SESSION debug_verify_vector = 'none'";

  /** Each operator has a loop of its own, and is set against the same comparison of BIGINTs. */
  private static final String PROBE =
      """
      SELECT a = b, x = y, a <> b, x <> y, a > b, x > y, a >= b, x >= y
      FROM (SELECT range % 3 AS x, range % 5 AS y, x::HUGEINT AS a, y::HUGEINT AS b FROM range(128))""";

  private static final int MAX_KEPT_LENGTH = 8192;

  /** A process loads one native library, so one probe answers for all its databases. */
  private static @Nullable Boolean inLibrary;

  private final boolean present;

  /** Whether the proof has cleared SQL that ran lately. Each text weighs its length. */
  private final BoundedCache<String, Boolean> verdicts = new BoundedCache<>(32 * MAX_KEPT_LENGTH);

  /** Whether SQL that any session can reach by a name may meet the fault. */
  private volatile boolean inSharedObject;

  ComparisonFault(Connection connection) throws SQLException {
    present = isInLibrary(connection);
  }

  private static synchronized boolean isInLibrary(Connection connection) throws SQLException {
    if (inLibrary == null) {
      inLibrary = probe(connection);
    }
    return inLibrary;
  }

  private static boolean probe(Connection connection) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(PROBE)) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column < columns; column += 2) {
          if (rows.getBoolean(column) != rows.getBoolean(column + 1)) {
            LOG.debug("This DuckDB compares 128-bit values wrongly, which will be worked around");
            return true;
          }
        }
      }
      return false;
    }
  }

  private boolean isCleared(String sql) {
    Boolean cleared = verdicts.get(sql).orElse(null);
    if (cleared == null) {
      cleared = ComparisonProof.clears(sql);
      if (sql.length() <= MAX_KEPT_LENGTH) {
        verdicts.put(sql, cleared, 1 + sql.length());
      }
    }
    return cleared;
  }

  Workaround workaroundFor(Connection session) {
    return new Workaround(session);
  }

  /** Switches the setting in one session, and is for that session's thread. */
  final class Workaround {
    private final Connection connection;
    private boolean on;

    /** Whether one of this session's own views or macros may meet the fault. */
    private boolean inOwnObject;

    private Workaround(Connection connection) {
      this.connection = connection;
    }

    /** Whether one of the session's own objects keeps the setting on. */
    boolean isOnForGood() {
      return inOwnObject;
    }

    /** Readies the session for this SQL, which must be the next to run. */
    void prepareFor(String sql) throws SQLException {
      if (!present) {
        return;
      }
      boolean cleared = isCleared(sql);
      if (!cleared) {
        noteDefinitions(sql);
      }
      boolean needed = !cleared || inOwnObject || inSharedObject;
      // It is set even if it was on, because the last statement may have changed the setting.
      if (needed || on) {
        try (java.sql.Statement statement = connection.createStatement()) {
          statement.execute(needed ? AVOID : STOP_AVOIDING);
        }
        on = needed;
      }
    }

    /** A view, a macro or a constraint runs in later statements, whose text does not show it. */
    private void noteDefinitions(String sql) throws SQLException {
      List<Statement> statements;
      try {
        statements = Statement.split("SQL", sql);
      } catch (TealrunException unreadable) {
        inSharedObject = true;
        return;
      }
      for (Statement statement : statements) {
        refuseComparingIndex(statement.parsed().unexplained());
        noteDefinition(statement.parsed().unexplained());
      }
    }

    private void noteDefinition(ParsedStatement statement) {
      if (statement instanceof CreateView || statement instanceof CreateMacro) {
        if (statement.target().stream().anyMatch("memory"::equalsIgnoreCase)) {
          inSharedObject = true;
        } else {
          inOwnObject = true;
        }
      } else if (mayStoreSql(statement)) {
        inSharedObject = true;
      }
    }

    /** DuckDB keeps an index up to date without regard to any setting. */
    private static void refuseComparingIndex(ParsedStatement statement) throws SQLException {
      if (statement instanceof CreateObject create
          && create.type().equals("INDEX")
          && create.statement().hasAny("=", "<", ">", "BETWEEN", "IN")) {
        throw new SQLException(
            "This machine's build of DuckDB can get a comparison in an index wrong. Store the comparison in a column, and index that.");
      }
    }

    private static boolean mayStoreSql(ParsedStatement statement) {
      // What takes its rows from a query, as CREATE TABLE AS does, keeps only the rows.
      return statement.query().isEmpty()
          && statement.statement().hasAny("CREATE", "ALTER", "ATTACH", "IMPORT", "import_database");
    }
  }
}
