package io.tealrun.internal.source;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Tokenizer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to talk to a database so that values cross unchanged, in both directions. This class keeps to
 * the JDBC standard, and each subclass says where one database or its driver departs from that. An
 * instance serves one load.
 */
class Dialect {
  /** {@code [Owner's id]}, but not an array or a subscript. */
  private static final Tokenizer.Rule BRACKETED_NAME =
      new Tokenizer.Rule(Token.Kind.WORD, "(?<![\\w)\\]]|(?i:ARRAY)\\s)\\[[\\p{L}_][^\\]]*+]");

  static final Tokenizer.Rule BACKQUOTED_NAME = new Tokenizer.Rule(Token.Kind.WORD, "`[^`]*+`");
  static final Tokenizer.Rule UNNESTED_COMMENT =
      new Tokenizer.Rule(Token.Kind.COMMENT, "(?s)/\\*.*?\\*/");

  /** The zone in which the lakehouse connection takes wall clocks. */
  final ZoneId zone;

  Dialect(ZoneId zone) {
    this.zone = zone;
  }

  static Dialect of(String url, ZoneId zone) {
    return switch (url.split(":", -1)[1]) {
      case "postgresql" -> new PostgresDialect(zone);
      case "mariadb" -> new MySqlDialect(zone, 1000);
      case "mysql" -> new MySqlDialect(zone, MySqlDialect.ROW_BY_ROW);
      case "sqlite" -> new SqliteDialect(zone);
      case "sqlserver" -> new SqlServerDialect(zone);
      case "oracle" -> new OracleDialect(zone);
      case "snowflake" -> new SnowflakeDialect(zone);
      case "duckdb" -> new DuckDbDialect(zone);
      default -> new Dialect(zone);
    };
  }

  /** The zone as databases spell it. */
  final String zoneName() {
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }

  /** The quotes and comments that differ from DuckDB's. */
  List<Tokenizer.Rule> syntax() {
    return List.of(BRACKETED_NAME, BACKQUOTED_NAME);
  }

  /** Whether the driver reads {@code ??} as the operator {@code ?}. */
  boolean escapesQuestionMarks() {
    return false;
  }

  /** The driver's properties, unless the user gives others. */
  Map<String, String> defaultProperties() {
    return Map.of();
  }

  /** Readies a new connection for a query. */
  void begin(Connection connection, List<Placeholder> placeholders) throws SQLException {}

  int firstFetchSize() {
    return 1000;
  }

  /** Told of each row that is larger than all before it. */
  void fitFetchSize(ResultSet rows, long rowBytes) throws SQLException {}

  /** Null for a type that cannot be loaded. */
  @Nullable JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    return JdbcTypes.of(result, index, JdbcTemporal::javaTimeOrLegacy);
  }

  /** An expression for all of a column's value as text. */
  String asText(String column) {
    return "CAST(" + column + " AS varchar)";
  }

  /**
   * From a time that was loaded to the last one in the database that would have been loaded as the
   * same.
   */
  Duration cutAway(LocalDateTime loaded) {
    return Duration.ofNanos(999);
  }

  /** A column's time as the database compares it with a parameter. */
  LocalDateTime asCompared(LocalDateTime read, String databaseType) {
    return read;
  }

  /** The query's parameters, with values that the database compares as they are meant. */
  List<Placeholder> comparable(Connection connection, JdbcQuery query) throws SQLException {
    return query.placeholders();
  }

  final void bind(PreparedStatement statement, int index, Placeholder placeholder)
      throws SQLException {
    Object value = placeholder.value();
    Instant instant = placeholder.instant();
    if (value == null) {
      statement.setNull(index, Types.NULL);
    } else if (instant != null) {
      bindInstant(statement, index, instant.atZone(zone).toOffsetDateTime());
    } else {
      bindValue(
          statement, index, value instanceof BigInteger number ? new BigDecimal(number) : value);
    }
  }

  void bindValue(PreparedStatement statement, int index, Object value) throws SQLException {
    statement.setObject(index, value);
  }

  /**
   * A column without a zone was loaded as wall clocks in {@link #zone}, and must be compared so.
   * Left to itself, the database would take the JVM's zone, or its own.
   *
   * @param time has the offset of {@link #zone}
   */
  void bindInstant(PreparedStatement statement, int index, OffsetDateTime time)
      throws SQLException {
    switch (ComparedTime.of(statement, index)) {
      case WALL_CLOCK -> bindValue(statement, index, time.toLocalDateTime());
      case INSTANT -> bindValue(statement, index, time.withOffsetSameInstant(ZoneOffset.UTC));
      case UNKNOWN -> {
        if (!time.getOffset().equals(ZoneOffset.UTC)
            || !ZoneId.systemDefault()
                .getRules()
                .getOffset(time.toInstant())
                .equals(ZoneOffset.UTC)) {
          throw new TealrunException(
              "The driver does not say whether parameter "
                  + index
                  + " is compared with a time that has a zone. If not, give it a TIMESTAMP, as in max(seen)::TIMESTAMP. If so, cast it to that column's type in the query.");
        }
        bindValue(statement, index, time);
      }
    }
  }
}
