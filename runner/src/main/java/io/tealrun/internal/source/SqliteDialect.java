package io.tealrun.internal.source;

import io.tealrun.internal.sql.Token.Kind;
import io.tealrun.internal.sql.Tokenizer.Rule;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** SQLite, where a column's type is only a hint, and times are text that is compared as text. */
final class SqliteDialect extends Dialect {
  private static final List<Rule> SYNTAX =
      List.of(BACKQUOTED_NAME, UNNESTED_COMMENT, new Rule(Kind.WORD, "\\[[^\\]]*+]"));

  SqliteDialect(ZoneId zone) {
    super(zone);
  }

  @Override
  List<Rule> syntax() {
    return SYNTAX;
  }

  @Override
  List<Placeholder> comparable(Connection connection, JdbcQuery query) throws SQLException {
    if (query.placeholders().stream()
        .noneMatch(mark -> isTime(mark) || SqliteWatermarks.applyTo(mark))) {
      return query.placeholders();
    }
    connection.setAutoCommit(
        false); // The query must see the rows that the spelling was chosen for.
    var operands = new SqliteOperands(connection, query.tokens());
    List<Placeholder> spelled = new ArrayList<>();
    for (Placeholder mark : query.placeholders()) {
      if (SqliteWatermarks.applyTo(mark)) {
        SqliteWatermarks.check(mark, operands);
      }
      spelled.add(
          isTime(mark)
              ? mark.with(new SqliteTimeParameter(connection, mark, zone).value(operands))
              : mark);
    }
    return spelled;
  }

  private static boolean isTime(Placeholder mark) {
    return mark.isTimestamp() || mark.value() instanceof LocalDate;
  }

  @Override
  JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    return SqliteValues.of(result, index, zone);
  }

  @Override
  String asText(String column) {
    return "CAST(" + column + " AS TEXT)";
  }

  @Override
  void bindValue(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof BigDecimal number) {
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
}
