package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("interop")
@Timeout(180)
class MariaDbTest {
  private static MariaDb server;
  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    server = new MariaDb();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "DATETIME(6), Asia/Tokyo, UTC",
    "DATETIME(6), America/New_York, UTC",
    "DATETIME(6), UTC, Europe/Oslo",
    "DATETIME(6), Asia/Tokyo, Pacific/Kiritimati",
    "TIMESTAMP(6), America/New_York, UTC",
    "TIMESTAMP(6), Asia/Tokyo, Europe/Oslo"
  })
  void aWatermarkLoadsEachRowOnceInAnyZones(String type, String jvmZone, String zone)
      throws SQLException {
    try (var db = new DatabaseLoads(server.url(), folder, jvmZone, zone)) {
      db.execute("CREATE OR REPLACE TABLE src (id INT, seen " + type + ")");
      // As TIMESTAMPs, which the server takes at -03:00, the last two are both 02:30 in Oslo.
      db.assertEachRowLoadsOnce(
          "seen > $last",
          "'2024-03-10 02:30:00'",
          "'2024-03-10 02:30:00.000001'",
          "'2024-10-26 21:30:00'",
          "'2024-10-26 22:30:00'");
    }
  }

  @Test
  void valuesStayExact() throws SQLException {
    try (var db = new DatabaseLoads(server.url(), folder)) {
      db.execute(
          "CREATE OR REPLACE TABLE src (id INT, stars TINYINT(1), paid BOOLEAN, b BIT(1), y YEAR, f FLOAT, u BIGINT UNSIGNED, d DATE, wall DATETIME(6), instant TIMESTAMP NULL, span TIME, n DECIMAL(20,4))",
          "INSERT INTO src VALUES (1, 5, true, 1, 2024, 16777216, 18446744073709551615, '1582-10-10', '2024-03-10 02:30:00.5', '2024-01-01 10:00', '-838:00:00', 1234567890123456.0001)",
          "INSERT INTO src (id) VALUES (2)");

      assertThat(db.load("SELECT * FROM src")).contains("stars holds more than 0 and 1");

      assertThat(
              List.of("stars", "paid", "b", "y", "f", "u", "d", "wall", "instant", "span", "n")
                  .stream()
                  .map(db::column))
          .containsExactly(
              "SMALLINT: 5, NULL",
              "BOOLEAN: true, NULL",
              "BOOLEAN: true, NULL",
              "SMALLINT: 2024, NULL",
              "FLOAT: 16777216.0, NULL",
              "DECIMAL(20,0): 18446744073709551615, NULL",
              "DATE: 1582-10-10, NULL",
              "TIMESTAMP WITH TIME ZONE: 2024-03-10 02:30:00.5+00, NULL",
              "TIMESTAMP WITH TIME ZONE: 2024-01-01 13:00:00+00, NULL",
              "VARCHAR: -838:00:00, NULL",
              "DECIMAL(20,4): 1234567890123456.0001, NULL");
      assertThatThrownBy(() -> db.run(db.task("SELECT id, stars AS paid FROM src", Mode.APPEND)))
          .hasMessageContaining("Column paid is BOOLEAN, which cannot hold 5");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "DATE, 0000-00-00",
    "DATETIME, 0000-00-00",
    "TIMESTAMP, 0000-00-00",
    "DATE, 2024-00-05",
    "DATETIME, 2024-03-00"
  })
  void aZeroDateIsAnErrorWhoseAdviceWorks(String type, String value) throws SQLException {
    try (var db = new DatabaseLoads(server.url(), folder)) {
      db.execute(
          "CREATE OR REPLACE TABLE src (id INT, odd " + type + " NULL)",
          "INSERT INTO src VALUES (1, NULL), (2, '" + value + "')");

      assertThatThrownBy(() -> db.load("SELECT * FROM src"))
          .hasMessageContainingAll("Column odd", "row 2", "zero date", "CAST(odd AS CHAR)")
          .hasMessageNotContaining(value);

      db.load("SELECT id, CAST(odd AS CHAR) odd FROM src");
      assertThat(db.column("odd")).startsWith("VARCHAR: NULL, " + value);
      if (value.startsWith("0000")) {
        db.load("SELECT id, NULLIF(odd, 0) odd FROM src");
        assertThat(db.column("odd")).endsWith(": NULL, NULL");
      }
    }
  }

  @Test
  void itsOwnQuotesAndCommentsHideNoParameter() {
    try (var db = new DatabaseLoads(server.url(), folder)) {
      db.run(
          db.task("SELECT 1 id, 'it\\'s' AS `Owner's $USD`, # don't\n 5--$n AS n", Mode.OVERWRITE)
              .param("n", 2));

      assertThat(db.column("\"Owner's $USD\"")).isEqualTo("VARCHAR: it's");
      assertThat(db.column("n")).endsWith(": 7");
    }
  }
}
