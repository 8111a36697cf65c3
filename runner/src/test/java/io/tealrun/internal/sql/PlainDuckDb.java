package io.tealrun.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DuckDB with nothing of ours in between, as the judge of what SQL means. */
final class PlainDuckDb implements AutoCloseable {
  private final Connection connection;

  PlainDuckDb() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
    value(Statement.split("setup", "SET TimeZone = 'UTC'; SELECT 1"));
  }

  /** The first value that the last statement gives. */
  @Nullable String value(List<Statement> script) throws SQLException {
    try (var jdbc = connection.createStatement()) {
      for (Statement statement : script) {
        jdbc.execute(statement.text());
      }
      try (ResultSet rows = jdbc.getResultSet()) {
        assertThat(rows.next()).isTrue();
        return rows.getString(1);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
