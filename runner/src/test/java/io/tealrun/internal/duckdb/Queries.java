package io.tealrun.internal.duckdb;

import io.tealrun.Result;
import io.tealrun.Rows;
import io.tealrun.TealrunException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.Properties;

/** Results on a bare streaming DuckDB, counting the cursors that are open. */
final class Queries {
  static final ZoneId SESSION_ZONE = ZoneId.of("Asia/Tokyo");

  private int open;

  Result sql(String sql) {
    return new QueryResult(
        () -> rows(sql),
        () -> {
          throw new UnsupportedOperationException();
        });
  }

  Object value(String expression) {
    return sql("SELECT " + expression).value(Object.class);
  }

  int open() {
    return open;
  }

  private Rows rows(String sql) {
    try {
      Properties properties = new Properties();
      properties.setProperty("jdbc_stream_results", "true");
      Connection connection = DriverManager.getConnection("jdbc:duckdb:", properties);
      Statement statement = connection.createStatement();
      ResultSet results = statement.executeQuery(sql);
      open++;
      return new JdbcRows(results, SESSION_ZONE, Queries::explain, () -> close(connection));
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  private void close(Connection connection) {
    open--;
    try {
      connection.close();
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  private static TealrunException explain(SQLException e) {
    return new TealrunException("Explained: " + e.getMessage(), e);
  }
}
