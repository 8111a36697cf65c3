package io.tealrun.internal.source;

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
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Snowflake, whose driver neither gives nor takes the classes of {@code java.time}. */
final class SnowflakeDialect extends Dialect {
  private static final int LONG_DIGITS = 18;
  private static final List<Rule> SYNTAX =
      List.of(
          UNNESTED_COMMENT,
          new Rule(Kind.COMMENT, "//.*"),
          new Rule(Kind.STRING, "(?s)'(?:[^'\\\\]++|\\\\.)*+'"));

  SnowflakeDialect(ZoneId zone) {
    super(zone);
  }

  @Override
  List<Rule> syntax() {
    return SYNTAX;
  }

  /** The driver prints a TIME in the session's format, which by default has no fraction. */
  @Override
  void begin(Connection connection, List<Placeholder> placeholders) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "ALTER SESSION SET TIME_OUTPUT_FORMAT = 'HH24:MI:SS.FF9', TIMEZONE = "
              + Quote.string(zoneName()));
    }
  }

  @Override
  @Nullable JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    int code = result.getColumnType(index);
    if (code == Types.BIGINT && result.getPrecision(index) > LONG_DIGITS) {
      return new WideInteger();
    } else if (code == Types.TIME) {
      return JdbcTypes.plain("VARCHAR", SnowflakeDialect::timeOfDay);
    }
    return JdbcTypes.of(result, index, JdbcTemporal::legacy);
  }

  private static @Nullable String timeOfDay(ResultSet row, int index) throws SQLException {
    String text = row.getString(index);
    return text == null ? null : text.replaceFirst("\\.0+$", "");
  }

  @Override
  void bindValue(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof LocalDateTime time) {
      statement.setString(index, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    } else if (value instanceof LocalDate || value instanceof LocalTime || value instanceof UUID) {
      statement.setString(index, value.toString());
    } else {
      statement.setObject(index, value);
    }
  }

  /** Text takes the type of the column, and TIMESTAMP_NTZ ignores its offset. */
  @Override
  void bindInstant(PreparedStatement statement, int index, OffsetDateTime time)
      throws SQLException {
    statement.setString(index, DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time));
  }

  /** Every INTEGER is a NUMBER(38), which the driver calls a BIGINT. Most of them are. */
  private static final class WideInteger implements JdbcType {
    private static final String WIDEST = "DECIMAL(38,0)";

    private boolean beyondLong;

    @Override
    public String staged() {
      return WIDEST;
    }

    @Override
    public String loaded() {
      return beyondLong ? WIDEST : "BIGINT";
    }

    @Override
    public @Nullable Object read(ResultSet row, int index) throws SQLException {
      BigDecimal value = row.getBigDecimal(index);
      beyondLong |= value != null && value.toBigIntegerExact().bitLength() >= Long.SIZE;
      return value;
    }
  }
}
