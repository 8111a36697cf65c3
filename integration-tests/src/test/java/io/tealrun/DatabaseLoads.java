package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;

/**
 * Loads from one database into the table {@code t}, with the JVM and the lakehouse in two zones.
 */
final class DatabaseLoads implements AutoCloseable {
  private final TimeZone jvmZoneBefore = TimeZone.getDefault();
  private final String url;
  private final Tealrun con;

  DatabaseLoads(String url, Path folder) {
    this(url, folder, "America/New_York", "UTC");
  }

  DatabaseLoads(String url, Path folder, String jvmZone, String zone) {
    this.url = url;
    con = Tealrun.builder().workspace(folder).lakehouse("test").timeZone(ZoneId.of(zone)).build();
    TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
  }

  void execute(String... statements) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  LoadTask task(String query, Mode mode) {
    return Task.load("t", JdbcSource.of(url, query), mode);
  }

  RunResult attempt(Task task) {
    return con.run(List.of(task));
  }

  /** Returns what the task's result says. */
  String run(Task task) {
    RunResult result = attempt(task);
    result.orThrow();
    return result.tasks().get(0).reason().orElse("");
  }

  String load(String query) {
    return run(task(query, Mode.OVERWRITE));
  }

  /** The type of a column, then its values in the order of {@code id}. */
  String column(String name) {
    return con.sql(
            "SELECT any_value(typeof(%1$s)) || ': ' || string_agg(coalesce(%1$s::VARCHAR, 'NULL'), ', ' ORDER BY id) FROM t"
                .formatted(name))
        .list(String.class)
        .get(0);
  }

  /**
   * Appends the rows of {@code src} that a condition or query on the latest {@code seen} selects.
   */
  void loadNew(String condition) {
    String query =
        condition.matches("(SELECT|WITH) .*") ? condition : "SELECT * FROM src WHERE " + condition;
    JdbcSource source =
        JdbcSource.of(url, query)
            .paramFrom(
                "last",
                "CREATE VIEW IF NOT EXISTS t(seen) AS SELECT TIMESTAMP '2000-01-01'; SELECT max(seen) FROM t");
    run(Task.load("t", source, Mode.APPEND));
  }

  /**
   * Adds a row to {@code src(id, seen)} for each time in turn, with a load after each and one more.
   */
  void assertEachRowLoadsOnce(String condition, String... times) throws SQLException {
    for (int i = 0; i < times.length; i++) {
      execute("INSERT INTO src (id, seen) VALUES (" + i + ", " + times[i] + ")");
      loadNew(condition);
    }
    loadNew(condition);
    assertThat(con.sql("SELECT id::INT FROM t ORDER BY id").list(Integer.class))
        .isEqualTo(IntStream.range(0, times.length).boxed().toList());
  }

  @Override
  public void close() {
    TimeZone.setDefault(jvmZoneBefore);
    con.close();
  }
}
