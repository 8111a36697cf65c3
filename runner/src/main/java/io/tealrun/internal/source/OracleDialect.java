package io.tealrun.internal.source;

import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Token.Kind;
import io.tealrun.internal.sql.Tokenizer.Rule;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Oracle, which compares a wall clock with an instant in its session's time zone. */
final class OracleDialect extends Dialect {
  private static final List<Rule> SYNTAX =
      List.of(
          UNNESTED_COMMENT,
          new Rule(
              Kind.STRING, "(?is)n?q'(?:\\[.*?]|\\{.*?}|\\(.*?\\)|<.*?>|([^\\[{(<\\s]).*?\\1)'"));

  OracleDialect(ZoneId zone) {
    super(zone);
  }

  @Override
  List<Rule> syntax() {
    return SYNTAX;
  }

  @Override
  void begin(Connection connection, List<Placeholder> placeholders) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("ALTER SESSION SET TIME_ZONE = " + Quote.string(zoneName()));
    }
  }

  @Override
  @Nullable JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    return switch (result.getColumnTypeName(index)) {
      case "BINARY_FLOAT" -> JdbcTypes.FLOAT;
      case "BINARY_DOUBLE" -> JdbcTypes.DOUBLE;
      case "FLOAT" -> new UnsizedDecimal(); // A NUMBER, whose precision is counted in bits.
      case "ROWID" -> JdbcTypes.TEXT;
      default -> JdbcTypes.of(result, index, ResultSet::getObject);
    };
  }

  @Override
  String asText(String column) {
    return "TO_CHAR(" + column + ")";
  }

  @Override
  void bindInstant(PreparedStatement statement, int index, OffsetDateTime time)
      throws SQLException {
    statement.setObject(index, time.withOffsetSameInstant(ZoneOffset.UTC));
  }
}
