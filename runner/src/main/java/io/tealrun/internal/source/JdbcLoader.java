package io.tealrun.internal.source;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.JdbcSource;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Redaction;
import io.tealrun.internal.util.StoredText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Streams a database's rows into a temporary table, which DuckDB spills to disk as it needs. */
final class JdbcLoader implements SourceLoader {
  private static final int FIRST_FETCH_ROWS = 100;
  private static final int MAX_FETCH_ROWS = 10_000;
  private static final long FETCH_BYTES = 8 << 20;

  private final JdbcSource source;
  private final Map<String, @Nullable Object> params;
  private final Map<String, List<Statement>> paramsFrom = new LinkedHashMap<>();
  private final boolean postgres;
  private final ClassLoader drivers = Thread.currentThread().getContextClassLoader();

  JdbcLoader(JdbcSource source, Map<String, @Nullable Object> params) {
    this.source = source;
    this.params = params;
    this.postgres = JdbcDrivers.isPostgres(source);
    source
        .paramsFrom()
        .forEach(
            (name, sql) -> {
              List<Statement> script = Statement.split("params_from." + name, sql);
              if (script.isEmpty()) {
                throw new QueryException("params_from." + name + " has no query.");
              }
              paramsFrom.put(name, Parameters.substitute(script, params));
            });
    query(script -> null); // A missing parameter stops the run before anything is written.
  }

  @Override
  public String kind() {
    return "jdbc";
  }

  @Override
  public String description() {
    return Redaction.jdbcAddress(source.url()) + ": " + source.query().strip();
  }

  @Override
  public String definition() {
    List<String> statements =
        lakehouseSql().stream()
            .map(
                sql ->
                    StoredText.format(
                        "Statement[source=%s, line=%s, text=%s]",
                        sql.source(), sql.line(), sql.text()))
            .toList();
    String values = Arrays.deepToString(query(script -> null).values().toArray());
    return description() + Digest.of(values + StoredText.of(statements));
  }

  @Override
  public List<Statement> lakehouseSql() {
    return paramsFrom.values().stream().flatMap(List::stream).toList();
  }

  @Override
  public String load(LakehouseSession session, String table) {
    JdbcQuery query = query(script -> valueOf(script, session));
    var canceller = new JdbcCanceller(session.duckdb());
    try (Connection connection = JdbcDrivers.connect(source, drivers)) {
      if (postgres) {
        beginReading(connection, session.duckdb());
      }
      try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
        canceller.watch(connection, statement);
        statement.setFetchSize(firstFetchSize());
        query.bind(statement);
        try (ResultSet rows = statement.executeQuery()) {
          return copy(rows, session.duckdb(), table, canceller);
        }
      }
    } catch (SQLException | RuntimeException e) {
      canceller.check();
      String message = Objects.requireNonNullElse(e.getMessage(), e.toString());
      // Without the cause, whose messages may repeat the credentials.
      throw new TealrunException(
          Redaction.jdbcAddress(source.url())
              + ": "
              + Redaction.jdbcMessage(message, source.url(), source.properties()));
    } finally {
      canceller.finish();
    }
  }

  private JdbcQuery query(Function<List<Statement>, @Nullable Object> evaluate) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>(params);
    paramsFrom.forEach((name, script) -> values.put(name, evaluate.apply(script)));
    return new JdbcQuery(source.query(), values, postgres);
  }

  /** Runs in the write's own session, so that the write counts as having read these tables. */
  private static Object valueOf(List<Statement> script, LakehouseSession session) {
    script.subList(0, script.size() - 1).forEach(leading -> session.run(leading.parsed()));
    Statement last = script.get(script.size() - 1);
    KeptRows result =
        session.query(last, sql -> session.duckdb().keep("FROM (" + sql + "\n) LIMIT 2"));
    if (result.columns().size() != 1 || result.rows().size() != 1) {
      throw new QueryException(last.place() + " must return one row of one column.");
    }
    Object value = result.rows().get(0).get(0);
    if (value == null) {
      throw new QueryException(
          last.place()
              + " returned NULL, which no row would match. Give it a starting value, as in coalesce(max(id), 0).");
    }
    return value;
  }

  /** PostgreSQL streams only in a transaction, and would take the JVM's time zone. */
  private static void beginReading(Connection connection, Session session) throws SQLException {
    connection.setAutoCommit(false);
    connection.setReadOnly(true);
    try (PreparedStatement zone =
        connection.prepareStatement("SELECT set_config('TimeZone', ?, true)")) {
      zone.setString(1, session.strings("SELECT current_setting('TimeZone')").get(0));
      zone.execute();
    }
  }

  private int firstFetchSize() {
    if (source.url().startsWith("jdbc:mysql:")) {
      return Integer.MIN_VALUE; // How this driver is told to stream.
    }
    return postgres ? FIRST_FETCH_ROWS : 1000;
  }

  private String copy(ResultSet rows, Session session, String table, JdbcCanceller canceller)
      throws SQLException {
    List<JdbcColumn> columns = JdbcColumn.all(rows.getMetaData());
    session.execute(
        "CREATE TEMP TABLE "
            + identifier(table)
            + columns.stream().map(JdbcColumn::definition).collect(joining(", ", " (", ")")));
    try (RowAppender appender = session.appendTo(table)) {
      @Nullable Object[] row = new Object[columns.size()];
      long widest = 0;
      while (rows.next()) {
        canceller.check();
        long width = 0;
        for (int i = 0; i < row.length; i++) {
          row[i] = columns.get(i).read(rows);
          width += size(row[i]);
        }
        appender.add(row);
        if (postgres && width > widest) {
          widest = width;
          rows.setFetchSize((int) Math.min(MAX_FETCH_ROWS, 1 + FETCH_BYTES / widest));
        }
      }
      canceller.check(); // A cancelled result can look as if it had ended.
      appender.flush();
    }
    return columns.stream()
        .map(JdbcColumn::selection)
        .collect(joining(", ", "SELECT ", " FROM temp.main." + identifier(table)));
  }

  /** Roughly the bytes that a driver holds for a value. */
  private static long size(@Nullable Object value) {
    if (value instanceof String text) {
      return 32L + text.length();
    } else if (value instanceof byte[] bytes) {
      return 32 + 2L * bytes.length;
    }
    return value instanceof List<?> list
        ? 32 + list.stream().mapToLong(JdbcLoader::size).sum()
        : 32;
  }
}
