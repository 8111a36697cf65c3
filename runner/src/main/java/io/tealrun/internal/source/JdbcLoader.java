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
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams a database's rows into a temporary table, which DuckDB spills to disk as it needs. */
final class JdbcLoader implements SourceLoader {

  private static final Pattern MARK = Pattern.compile("ERROR: |[\\w ]+ Error: ");

  private final JdbcSource source;
  private final Map<String, @Nullable Object> params;
  private final Map<String, List<Statement>> paramsFrom = new LinkedHashMap<>();

  private final ClassLoader drivers = Thread.currentThread().getContextClassLoader();
  private Optional<String> notice = Optional.empty();

  JdbcLoader(JdbcSource source, Map<String, @Nullable Object> params) {
    this.source = source;
    this.params = params;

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
    unevaluated(); // A missing parameter stops the run before anything is written.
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
    String values =
        Arrays.deepToString(
            unevaluated().placeholders().stream().map(Placeholder::value).toArray());
    return description() + Digest.of(values + StoredText.of(statements));
  }

  @Override
  public List<Statement> lakehouseSql() {
    return paramsFrom.values().stream().flatMap(List::stream).toList();
  }

  @Override
  public String load(LakehouseSession session, String table) {
    Dialect dialect = Dialect.of(source.url(), zoneOf(session.duckdb()));
    JdbcQuery query = query(dialect, script -> valueOf(script, session));

    var canceller = new JdbcCanceller(session.duckdb());
    try (Connection connection = JdbcDrivers.connect(source, dialect, drivers)) {
      dialect.begin(connection, query.placeholders());
      try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
        canceller.watch(connection, statement);
        statement.setFetchSize(dialect.firstFetchSize());
        var times = new CutTimes(dialect.comparable(connection, query), statement, dialect);
        while (true) {
          for (int i = 0; i < times.placeholders().size(); i++) {
            dialect.bind(statement, i + 1, times.placeholders().get(i));
          }
          try (ResultSet rows = statement.executeQuery()) {
            String loaded = copy(rows, dialect, session.duckdb(), table, canceller, times);
            if (!times.restore()) {
              return loaded;
            }
          }
          session.duckdb().execute("DROP TABLE temp.main." + identifier(table));
        }
      } catch (SQLException e) {
        throw marked(e);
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

  @Override
  public Optional<String> notice() {
    return notice;
  }

  /** A failed query may quote a value, and reports leave out what follows such a mark. */
  private static SQLException marked(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    return MARK.matcher(message).lookingAt()
        ? failure
        : new SQLException("Database Error: " + message);
  }

  private static ZoneId zoneOf(Session session) {
    return ZoneId.of(session.setting("current_setting('TimeZone')"), ZoneId.SHORT_IDS);
  }

  private JdbcQuery unevaluated() {
    return query(Dialect.of(source.url(), ZoneOffset.UTC), script -> null);
  }

  private JdbcQuery query(Dialect dialect, Function<List<Statement>, @Nullable Object> evaluate) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>(params);
    paramsFrom.forEach((name, script) -> values.put(name, evaluate.apply(script)));
    return new JdbcQuery(source.query(), values, paramsFrom.keySet(), dialect);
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

  private String copy(
      ResultSet rows,
      Dialect dialect,
      Session session,
      String table,
      JdbcCanceller canceller,
      CutTimes times)
      throws SQLException {
    List<JdbcColumn> columns = JdbcColumn.all(rows.getMetaData(), dialect);
    session.execute(
        "CREATE TEMP TABLE "
            + identifier(table)
            + columns.stream().map(JdbcColumn::definition).collect(joining(", ", " (", ")")));
    try (RowAppender appender = session.appendTo(table)) {
      @Nullable Object[] row = new Object[columns.size()];
      long widest = 0;
      for (long number = 1; rows.next(); number++) {
        canceller.check();
        long width = 0;
        for (int i = 0; i < row.length; i++) {
          row[i] = columns.get(i).read(rows, number);
          times.see(columns.get(i));
          width += size(row[i]);
        }
        appender.add(row);
        if (width > widest) {
          widest = width;
          dialect.fitFetchSize(rows, widest);
        }
      }
      canceller.check(); // A cancelled result can look as if it had ended.
      appender.flush();
    }
    notice =
        columns.stream().flatMap(column -> column.notice().stream()).reduce((a, b) -> a + " " + b);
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
