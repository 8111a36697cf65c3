package io.tealrun.internal.source;

import io.tealrun.internal.sql.Tokenizer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PostgreSQL, which streams only in a transaction, and would take the JVM's time zone. */
final class PostgresDialect extends Dialect {
  private static final int MAX_FETCH_ROWS = 10_000;
  private static final long FETCH_BYTES = 8 << 20;

  PostgresDialect(ZoneId zone) {
    super(zone);
  }

  @Override
  List<Tokenizer.Rule> syntax() {
    return List.of();
  }

  @Override
  boolean escapesQuestionMarks() {
    return true;
  }

  @Override
  void begin(Connection connection, List<Placeholder> placeholders) throws SQLException {
    connection.setAutoCommit(false);
    connection.setReadOnly(true);
    try (PreparedStatement setting =
        connection.prepareStatement("SELECT set_config('TimeZone', ?, true)")) {
      // A bare number is hours east of Greenwich. With a colon or a name it would be hours west.
      setting.setString(
          1,
          zone.normalized() instanceof ZoneOffset fixed && !fixed.equals(ZoneOffset.UTC)
              ? Double.toString(fixed.getTotalSeconds() / 3600.0)
              : zoneName());
      setting.execute();
    }
  }

  @Override
  int firstFetchSize() {
    return 100;
  }

  @Override
  void fitFetchSize(ResultSet rows, long rowBytes) throws SQLException {
    rows.setFetchSize((int) Math.min(MAX_FETCH_ROWS, 1 + FETCH_BYTES / rowBytes));
  }

  @Override
  @Nullable JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    return JdbcTypes.of(result, index, ResultSet::getObject);
  }

  @Override
  Duration cutAway(LocalDateTime loaded) {
    return Duration.ZERO;
  }

  @Override
  void bindValue(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof String) {
      // Untyped, as a quoted literal is, so that it compares with a uuid or an enum too.
      statement.setObject(index, value, Types.OTHER);
    } else {
      statement.setObject(index, value);
    }
  }

  @Override
  void bindInstant(PreparedStatement statement, int index, OffsetDateTime time)
      throws SQLException {
    statement.setObject(index, time.withOffsetSameInstant(ZoneOffset.UTC));
  }
}
