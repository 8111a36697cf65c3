package io.tealrun.internal.source;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Token.Kind;
import io.tealrun.internal.sql.Tokenizer.Rule;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite, where a column's type is only a hint, and times are text that is compared as text. */
final class SqliteDialect extends Dialect {
  private static final List<Rule> SYNTAX =
      List.of(BACKQUOTED_NAME, UNNESTED_COMMENT, new Rule(Kind.WORD, "\\[[^\\]]*+]"));

  private @Nullable Connection connection;
  private final Set<String> comparedWithTimes = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  SqliteDialect(ZoneId zone) {
    super(zone);
  }

  @Override
  List<Rule> syntax() {
    return SYNTAX;
  }

  @Override
  void begin(Connection connection, List<Placeholder> placeholders) {
    this.connection = connection;
    placeholders.stream()
        .filter(Placeholder::isTimestamp)
        .map(Placeholder::column)
        .filter(Objects::nonNull)
        .forEach(comparedWithTimes::add);
  }

  @Override
  JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    String name = result.getColumnLabel(index);
    JdbcType values = SqliteValues.of(result, index, zone);
    if (!comparedWithTimes.contains(name)) {
      return values;
    }
    String table = result.getTableName(index);
    if (!table.isEmpty() && hasNumbers(table, name)) {
      throw new TealrunException(
          "Column %1$s is compared with a time, but holds numbers, which SQLite puts before every time. Select and compare it as a time, as in datetime(%1$s, 'unixepoch')."
              .formatted(name));
    }
    return new ComparedAsText(name, values);
  }

  /** The result cannot tell, since the comparison leaves those rows out. */
  private boolean hasNumbers(String table, String column) throws SQLException {
    try (Statement statement = Objects.requireNonNull(connection).createStatement();
        ResultSet least =
            statement.executeQuery(
                "SELECT min(" + Quote.identifier(column) + ") FROM " + Quote.identifier(table))) {
      return least.next() && least.getObject(1) instanceof Number;
    }
  }

  @Override
  String asText(String column) {
    return "CAST(" + column + " AS TEXT)";
  }

  @Override
  void bindValue(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof LocalDateTime time) {
      statement.setString(
          index, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' '));
    } else if (value instanceof BigDecimal number) {
      // The driver would bind text, which is above every number unless a column converts it.
      if (number.stripTrailingZeros().scale() <= 0
          && number.toBigInteger().bitLength() < Long.SIZE) {
        statement.setLong(index, number.longValue());
      } else {
        statement.setDouble(index, number.doubleValue());
      }
    } else {
      statement.setObject(index, value);
    }
  }

  @Override
  void bindInstant(PreparedStatement statement, int index, OffsetDateTime time)
      throws SQLException {
    bindValue(statement, index, time.toLocalDateTime());
  }

  /** A column that must be spelled as a bound time is, or the wrong rows were selected. */
  private record ComparedAsText(String name, JdbcType values) implements JdbcType {
    private static final Pattern AS_BOUND = Pattern.compile("[\\d-]{10}( [\\d:.]+)?");

    @Override
    public String staged() {
      return values.staged();
    }

    @Override
    public String loaded() {
      return values.loaded();
    }

    @Override
    public String convert(String column) {
      return values.convert(column);
    }

    @Override
    public @Nullable String notice() {
      return values.notice();
    }

    @Override
    public @Nullable Object read(ResultSet row, int index) throws SQLException {
      if (row.getObject(index) instanceof String text && !AS_BOUND.matcher(text).matches()) {
        throw new TealrunException(
            "Column %s is compared with a time, but SQLite compares text, and its values are not spelled as in 2024-01-31 10:00:00. Give the parameter as text in the column's own spelling, with strftime."
                .formatted(name));
      }
      return values.read(row, index);
    }
  }
}
