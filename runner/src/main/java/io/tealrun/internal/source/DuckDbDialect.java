package io.tealrun.internal.source;

import io.tealrun.internal.sql.Tokenizer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Another DuckDB database, whose driver binds a time to the microsecond only. */
final class DuckDbDialect extends Dialect {
  DuckDbDialect(ZoneId zone) {
    super(zone);
  }

  @Override
  List<Tokenizer.Rule> syntax() {
    return List.of();
  }

  @Override
  @Nullable JdbcType type(ResultSetMetaData result, int index) throws SQLException {
    return JdbcTypes.of(result, index, ResultSet::getObject);
  }

  @Override
  void bindValue(PreparedStatement statement, int index, Object value) throws SQLException {
    if (value instanceof LocalDateTime time
        && statement.getParameterMetaData().getParameterTypeName(index).equals("TIMESTAMP_NS")) {
      statement.setString(index, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    } else {
      statement.setObject(index, value);
    }
  }
}
