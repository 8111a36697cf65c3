package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Times finer than a microsecond, and the ways of drivers that have no server here, on H2. */
class DatabaseDialectsTest {
  private static final String SQL_SERVER = "jdbc:sqlserver:stand-in";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TIMESTAMP(9) | UTC | seen > $last",
        "TIMESTAMP(7) | UTC | seen > (SELECT CAST($last AS TIMESTAMP(9))) AND id >= 0",
        "TIMESTAMP(7) | Europe/Oslo | $last < seen",
        "TIMESTAMP(7) WITH TIME ZONE | Asia/Tokyo | id >= 0 AND NOT (seen <= $last)",
        "TIMESTAMP(7) | Asia/Tokyo | seen > (SELECT CAST($last AS TIMESTAMP(9)))"
      })
  void aWatermarkOnCutTimesLoadsEachRowOnce(String type, String zone, String condition)
      throws SQLException {
    try (var db = new DatabaseLoads(h2(), folder, "America/New_York", zone)) {
      db.execute("CREATE TABLE src (id INT, seen " + type + ")");
      db.assertEachRowLoadsOnce(
          condition, "'2024-01-01 10:00:00.1234567'", "'2024-01-01 10:00:00.123457'");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TIMESTAMP | (seen, id) > ($last, 1)",
        "TIMESTAMP(9) | (seen, id) > ($last, 1)",
        "TIMESTAMP | seen > $last OR (seen = $last AND id > 1)",
        "TIMESTAMP(9) | seen > $last OR (seen = $last AND id > 1)"
      })
  void aKeysetLoadsTheRowThatTies(String type, String condition) throws SQLException {
    try (var db = new DatabaseLoads(h2(), folder)) {
      db.execute("CREATE TABLE src (id INT, seen " + type + ")");
      for (int id = 1; id <= 2; id++) {
        db.execute("INSERT INTO src VALUES (" + id + ", '2024-01-01 10:00:00.123456189')");
        db.loadNew(condition);
      }

      assertThat(db.column("id")).isEqualTo("INTEGER: 1, 2");
    }
  }

  @Test
  void aWatermarkWhoseLostDigitsMatterAndCannotBeFoundIsRefused() throws SQLException {
    try (var db = new DatabaseLoads(h2(), folder)) {
      db.execute(
          "CREATE TABLE src (id INT, seen TIMESTAMP(9))",
          "INSERT INTO src VALUES (1, '2024-01-01 10:00:00.0000001'), (2, '2024-01-01 10:00:00.0000002')");
      db.loadNew("seen > $last");

      assertThatThrownBy(() -> db.loadNew("seen = $last")).hasMessageContaining("BETWEEN $last");
      assertThatThrownBy(() -> db.loadNew("(seen, id) > ($last, 2)"))
          .hasMessageContaining("several times");
    }
  }

  @Test
  void aWatermarkOnMicrosecondsIsNotMoved() throws SQLException {
    try (var db = new DatabaseLoads(h2(), folder)) {
      db.execute("CREATE TABLE src (id INT, seen TIMESTAMP(6))");
      db.assertEachRowLoadsOnce(
          "seen > CAST($last AS TIMESTAMP(6))",
          "'2024-01-01 10:00:00.123456'",
          "'2024-01-01 10:00:00.123457'");
    }
  }

  @Test
  void standardArraysAreLists() {
    try (var db = new DatabaseLoads(h2(), folder)) {
      db.load("SELECT 1 id, ARRAY[1, 2] n, ARRAY['a'] s, ARRAY[10.25] d");

      assertThat(db.column("n")).isEqualTo("INTEGER[]: [1, 2]");
      assertThat(db.column("s")).isEqualTo("VARCHAR[]: [a]");
      assertThat(db.column("d[1]::DOUBLE")).isEqualTo("DOUBLE: 10.25");
    }
  }

  @Test
  void soDoesOneOnDuckDbsNanoseconds() throws SQLException {
    try (var db =
        new DatabaseLoads(
            "jdbc:duckdb:" + folder.resolve("db.duckdb"), folder, "Asia/Tokyo", "Europe/Oslo")) {
      db.execute("CREATE TABLE src (id INT, seen TIMESTAMP_NS)");
      db.assertEachRowLoadsOnce(
          "seen > $last", "'2024-01-01 10:00:00.123456789'", "'2024-01-01 10:00:00.123457'");
    }
  }

  @Test
  void aWatermarkThatIncludesItselfStillDoes() throws SQLException {
    try (var db = new DatabaseLoads(h2(), folder)) {
      db.execute(
          "CREATE TABLE src (id INT, seen TIMESTAMP(7))",
          "INSERT INTO src VALUES (1, '2024-01-01 10:00:00')");

      db.loadNew("seen >= $last");
      db.loadNew("seen >= $last");
      db.loadNew("seen BETWEEN $last AND $last");

      assertThat(db.column("id")).isEqualTo("INTEGER: 1, 1, 1");
    }
  }

  @Test
  void sqlServersNamesAndSevenDigitsLoad() throws SQLException {
    var driver = new StandInDriver(SQL_SERVER, h2() + ";MODE=MSSQLServer", true);
    try (driver;
        var db = new DatabaseLoads(SQL_SERVER, folder)) {
      String notice =
          db.run(
              db.task(
                      "SELECT 1 AS [id], CAST($USD AS INT) AS [Amount $USD], 2 AS [Owner's id], CAST('9999-12-31 23:59:59.9999999' AS datetime2(7)) AS [ends]",
                      Mode.OVERWRITE)
                  .param("USD", 7));

      assertThat(notice).contains("Column ends was cut to microseconds");
      assertThat(db.column("ends")).endsWith(": 9999-12-31 23:59:59.999999+00");
      assertThat(db.column("(\"Amount $USD\" + \"Owner's id\")")).isEqualTo("INTEGER: 9");
    }
  }

  @Test
  void sqlServersWatermarkLoadsEachRowOnce() throws SQLException {
    var driver = new StandInDriver(SQL_SERVER, h2(), true);
    try (driver;
        var db = new DatabaseLoads(SQL_SERVER, folder)) {
      db.execute("CREATE TABLE src (id INT, seen TIMESTAMP(7))");
      db.assertEachRowLoadsOnce(
          "seen > $last AND seen > CAST($last AS TIMESTAMP(7))",
          "'2024-01-01 10:00:00.1234569'",
          "'2024-01-01 10:00:00.123457'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:snowflake:stand-in", "jdbc:unheard-of:stand-in"})
  void datesLoadFromADriverWithoutJavaTime(String url) throws SQLException {
    var driver = new StandInDriver(url, h2(), false);
    try (driver;
        var db = new DatabaseLoads(url, folder)) {
      db.load(
          "SELECT 1 id, DATE '2024-02-29' d, TIMESTAMP '2024-03-10 02:30:00.123456789' wall, TIMESTAMP WITH TIME ZONE '2024-01-01 10:00:00+02:00' instant UNION ALL SELECT 2, NULL, NULL, NULL");

      assertThat(db.column("d")).isEqualTo("DATE: 2024-02-29, NULL");
      assertThat(db.column("wall")).endsWith(": 2024-03-10 02:30:00.123456+00, NULL");
      assertThat(db.column("instant")).endsWith(": 2024-01-01 08:00:00+00, NULL");
    }
  }

  @Test
  void snowflakeIsSentTimesAsText() throws SQLException {
    String url = "jdbc:snowflake:stand-in";
    var driver = new StandInDriver(url, h2() + ";TIME ZONE=UTC", false);
    try (driver;
        var db = new DatabaseLoads(url, folder)) {
      db.execute("CREATE TABLE src (id INT, seen TIMESTAMP(9))");
      db.assertEachRowLoadsOnce(
          "seen > $last // it's new", "'2024-01-01 10:00:00.123456789'", "'2024-01-01 10:00:01'");
    }
  }

  @Test
  void aReportLeavesOutWhatTheDatabaseQuotes() throws SQLException, IOException {
    try (var db = new DatabaseLoads(h2(), folder)) {
      db.execute("CREATE TABLE src AS SELECT 'Ann Lee' AS name");

      RunResult result = db.attempt(db.task("SELECT CAST(name AS INT) AS n FROM src", Mode.APPEND));

      assertThatThrownBy(result::orThrow).hasMessageContaining("Ann Lee");
      Path report = folder.resolve("report.html");
      RunReport.to(report).write(result);
      assertThat(Files.readString(report)).contains("Database Error").doesNotContain("Ann Lee");
    }
  }

  private String h2() {
    return "jdbc:h2:mem:" + folder.getFileName() + ";DB_CLOSE_DELAY=-1";
  }
}
