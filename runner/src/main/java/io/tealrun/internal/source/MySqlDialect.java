package io.tealrun.internal.source;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Token.Kind;
import io.tealrun.internal.sql.Tokenizer.Rule;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB and MySQL, which send and compare every time as a wall clock.
 *
 * <p>A DATETIME is one, and a TIMESTAMP is an instant shown in the database session's zone. That
 * zone is set to the offset that the lakehouse's has at the watermark. One wall clock then suits
 * both types, no TIMESTAMP is ambiguous, and the server needs no tables of zones.
 */
final class MySqlDialect extends Dialect {
  /** The fetch size that tells MySQL's own driver to stream. */
  static final int ROW_BY_ROW = Integer.MIN_VALUE;

  private static final int MOST_MINUTES_EAST = 13 * 60;
  private static final List<Rule> SYNTAX =
      List.of(
          BACKQUOTED_NAME,
          UNNESTED_COMMENT,
          new Rule(Kind.COMMENT, "#.*"),
          new Rule(Kind.SYMBOL, "-(?=-\\S)"),
          new Rule(Kind.STRING, "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\""));

  private final int fetchSize;
  private ZoneOffset offset = ZoneOffset.UTC;
  private boolean offsetSuitsEveryParameter = true;

  MySqlDialect(ZoneId zone, int fetchSize) {
    super(zone);
    this.fetchSize = fetchSize;
  }

  @Override
  List<Rule> syntax() {
    return SYNTAX;
  }

  /** The text protocol rounds a FLOAT to six digits. */
  @Override
  Map<String, String> defaultProperties() {
    return Map.of("useServerPrepStmts", "true");
  }

  @Override
  void begin(Connection connection, List<Placeholder> placeholders) throws SQLException {
    List<Integer> wanted =
        placeholders.stream()
            .map(Placeholder::instant)
            .filter(Objects::nonNull)
            .map(this::minutesEast)
            .toList();
    int minutes =
        Math.min(MOST_MINUTES_EAST, wanted.isEmpty() ? minutesEast(Instant.now()) : wanted.get(0));
    offset = ZoneOffset.ofTotalSeconds(minutes * 60);
    offsetSuitsEveryParameter = wanted.stream().allMatch(each -> each == minutes);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET time_zone = '" + (minutes == 0 ? "+00:00" : offset) + "'");
    }
  }

  private int minutesEast(Instant instant) {
    return zone.getRules().getOffset(instant).getTotalSeconds() / 60;
  }

  @Override
  int firstFetchSize() {
    return fetchSize;
  }

  @Override
  @Nullable JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    String name = result.getColumnTypeName(index);
    int code = result.getColumnType(index);
    if (name.equalsIgnoreCase("YEAR")) {
      return JdbcTypes.SMALLINT;
    } else if (name.equalsIgnoreCase("TIMESTAMP")) {
      return timestamp(result.getColumnLabel(index));
    } else if (code == Types.BOOLEAN || (code == Types.BIT && result.getPrecision(index) == 1)) {
      return new Flags();
    }
    return JdbcTypes.of(result, index, MySqlDialect::realDate);
  }

  private JdbcType timestamp(String column) {
    if (!offsetSuitsEveryParameter) {
      throw new TealrunException(
          "Column %s is a TIMESTAMP, and the database cannot compare it with all of the query's times in %s at one offset. Select it as a DATETIME, or set time_zone to UTC."
              .formatted(column, zone));
    }
    return JdbcTemporal.instant(
        (row, index, unused) ->
            realDate(row, index, LocalDateTime.class) instanceof LocalDateTime time
                ? time.atOffset(offset)
                : null);
  }

  /** The drivers give NULL for 0000-00-00, or fail with the value in their message. */
  private static @Nullable Temporal realDate(
      ResultSet row, int index, Class<? extends Temporal> type) throws SQLException {
    try {
      Temporal value = row.getObject(index, type);
      if (value != null || row.getString(index) == null) {
        return value;
      }
    } catch (SQLException | DateTimeException notADate) {
      throw zeroDate();
    }
    throw zeroDate();
  }

  private static UnloadableValueException zeroDate() {
    return new UnloadableValueException(
        "it is a zero date, or another that no calendar has. NULLIF(…, 0) makes a zero date NULL");
  }

  @Override
  String asText(String column) {
    return "CAST(" + column + " AS CHAR)";
  }

  @Override
  Duration cutAway(LocalDateTime loaded) {
    return Duration.ZERO;
  }

  @Override
  void bindInstant(PreparedStatement statement, int index, OffsetDateTime time)
      throws SQLException {
    statement.setObject(index, time.toLocalDateTime());
  }

  /** A TINYINT(1), which is how these databases spell BOOLEAN, and which holds any byte. */
  private static final class Flags implements JdbcType {
    private boolean hasOthers;

    @Override
    public String staged() {
      return "SMALLINT";
    }

    @Override
    public String loaded() {
      return hasOthers ? "SMALLINT" : "BOOLEAN";
    }

    @Override
    public @Nullable Object read(ResultSet row, int index) throws SQLException {
      short value = row.getShort(index);
      hasOthers |= value != 0 && value != 1;
      return row.wasNull() ? null : value;
    }

    @Override
    public @Nullable String notice() {
      return hasOthers ? "holds more than 0 and 1, so it was loaded as numbers" : null;
    }
  }
}
