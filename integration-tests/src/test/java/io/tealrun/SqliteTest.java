package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteTest {
  @TempDir Path folder;
  private DatabaseLoads db;

  @BeforeEach
  void open() {
    db =
        new DatabaseLoads(
            "jdbc:sqlite:" + folder.resolve("db"),
            folder.resolve("lake"),
            "America/New_York",
            "Asia/Tokyo");
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void everyRowDecidesAColumnsType() throws SQLException {
    String[][] cases = {
      {"INTEGER", "1", "5000000000", "BIGINT: 1, 5000000000"},
      {"INT", "10", "10.75", "DOUBLE: 10.0, 10.75"},
      {
        "INT",
        "9007199254740993",
        "0.5",
        "DECIMAL(38,18): 9007199254740993.000000000000000000, 0.500000000000000000"
      },
      {"REAL", "1234567.89", "0.30000000000000004", "DOUBLE: 1234567.89, 0.30000000000000004"},
      {"REAL", "1e300", "-9e999", "DOUBLE: 1e+300, -inf"},
      {"NUMERIC", "10", "10.75", "DECIMAL(38,18): 10.000000000000000000, 10.750000000000000000"},
      {"DECIMAL(10,2)", "10", "10.75", "DECIMAL(10,2): 10.00, 10.75"},
      {"DECIMAL(4,2)", "1", "0.125", "DECIMAL(38,18): 1.000000000000000000, 0.125000000000000000"},
      {"", "10", "10.75", "DOUBLE: 10.0, 10.75"},
      {"", "NULL", "'007'", "VARCHAR: NULL, 007"},
      {"TEXT", "'007'", "1.5", "VARCHAR: 007, 1.5"},
      {"BLOB", "x'00ff'", "x''", "BLOB: \\x00\\xFF, "},
      {"BOOLEAN", "1", "'false'", "BOOLEAN: true, false"},
      {"BOOLEAN", "1", "5", "BIGINT: 1, 5"},
      {"DATE", "NULL", "'2024-02-29'", "DATE: NULL, 2024-02-29"},
      {
        "DATE",
        "'2024-02-29'",
        "'2024-02-29 10:00'",
        "TIMESTAMP WITH TIME ZONE: 2024-02-29 00:00:00+09, 2024-02-29 10:00:00+09"
      },
      {
        "DATETIME",
        "'2024-03-10 02:30:00'",
        "'2024-01-05T17:30:00.1234567'",
        "TIMESTAMP WITH TIME ZONE: 2024-03-10 02:30:00+09, 2024-01-05 17:30:00.123456+09"
      },
      {
        "TIMESTAMP",
        "'2024-01-05 10:00:00+02:00'",
        "'2024-01-05T10:00Z'",
        "TIMESTAMP WITH TIME ZONE: 2024-01-05 17:00:00+09, 2024-01-05 19:00:00+09"
      },
    };
    db.execute("CREATE TABLE src (id INTEGER)", "INSERT INTO src VALUES (1), (2)");
    for (int i = 0; i < cases.length; i++) {
      db.execute(
          "ALTER TABLE src ADD c" + i + " " + cases[i][0],
          "UPDATE src SET c%d = CASE id WHEN 1 THEN %s ELSE %s END"
              .formatted(i, cases[i][1], cases[i][2]));
    }

    assertThat(db.load("SELECT *, c1 + 0 AS computed FROM src"))
        .contains("c16 was cut to microseconds");

    for (int i = 0; i < cases.length; i++) {
      assertThat(db.column("c" + i)).as("c" + i).isEqualTo(cases[i][3]);
    }
    assertThat(db.column("computed")).isEqualTo("DOUBLE: 10.0, 10.75");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "INTEGER | 1 | 'n/a'",
        "REAL | NULL | 'n/a'",
        "NUMERIC | 'n/a' | 1",
        "TEXT | 'n/a' | x'41'",
        "DATETIME | '2024-01-01' | 1704103200",
        "DATE | '2024-01-01' | '2024-02-30'"
      })
  void whatNoTypeHoldsNamesTheColumnAndRowButNoValue(String type, String first, String second)
      throws SQLException {
    db.execute(
        "CREATE TABLE src (odd " + type + ")",
        "INSERT INTO src VALUES (" + first + "), (" + second + ")");

    assertThatThrownBy(() -> db.load("SELECT * FROM src"))
        .hasMessageContainingAll("Column odd", "row 2", "CAST(odd AS TEXT)")
        .hasMessageNotContainingAny("n/a", "1704103200", "2024-02-30");
  }

  @Test
  void aWatermarkLoadsEachRowOnce() throws SQLException {
    db.execute("CREATE TABLE src (id INTEGER, seen DATETIME)");
    db.assertEachRowLoadsOnce(
        "seen > $last",
        "'2024-01-01 10:00'",
        "'2024-01-01 10:00:01.000'",
        "'2024-01-01 10:00:01.0000012'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'2024-01-31T10:00:00' | '2024-01-31T10:00:30' | seen > $last",
        "'2024-01-31T10:00:00Z' | '2024-01-31T10:00:30Z' | coalesce(seen, c) > $last",
        "'2024-01-31T10:00:00' | '2024-01-31T11:00:00' | SELECT id, c AS seen FROM (SELECT id, seen c FROM src s WHERE s.seen > $last)",
        "'2024-01-31T10:00:00' | '2024-01-31T11:00:00' | SELECT id, u AS seen FROM (SELECT id, seen u FROM src) WHERE u > $last",
        "'2024-01-31 10:00:00.000' | '2024-01-31 10:00:00.001' | WITH p(w) AS (SELECT $last) SELECT src.* FROM src, p WHERE seen > p.w AND id >= 0",
        "'2024-01-31T10:00' | '2024-01-31T10:01' | (seen, id) > ($last, 9)",
        "'2024-01-05T10:00:00' | '2024-01-05T10:00:30' | seen > coalesce($last, date('now'))",
        "'2024-01-05 10:00:00.500' | '2024-01-05 10:00:00.700' | seen > $last AND date(seen) > '2000'",
        "'2024-01-05T10:00:00.500' | '2024-01-05 10:00:00.700' | replace(seen, 'T', ' ') > $last",
        "1706695200000 | 1706695200001 | seen > $last"
      })
  void soDoesOneOnAnySpelling(String first, String second, String condition) throws SQLException {
    db.execute("CREATE TABLE src (id INTEGER, seen TIMESTAMP, c TIMESTAMP)");
    db.assertEachRowLoadsOnce(condition, first, second);
  }

  @ParameterizedTest
  @CsvSource({"2024-01-31 00:00", "2024-01-31", "2024-01-31 00:00:00", "2024-01-31T00:00:00.000"})
  void aTimeOrDayEqualsItsOtherSpellings(String midnight) throws SQLException {
    db.execute(
        "CREATE TABLE src (id INTEGER, d DATE)",
        "INSERT INTO src VALUES (1, '" + midnight + "'), (2, '2024-02-01')");

    db.run(
        db.task("SELECT id FROM src WHERE d >= $time AND NOT (d > $day)", Mode.OVERWRITE)
            .param("time", LocalDateTime.of(2024, 1, 31, 0, 0))
            .param("day", LocalDate.of(2024, 1, 31)));

    assertThat(db.column("id")).isEqualTo("BIGINT: 1");
  }

  @Test
  void textThatIsNotUtf8IsRefused() {
    assertThatThrownBy(() -> db.load("SELECT CAST(x'4a6ff8' AS TEXT) AS odd"))
        .hasMessageContainingAll("row 1", "UTF-8", "CAST(odd AS BLOB)");

    db.load("SELECT 1 id, char(65533) AS sent");
    assertThat(db.column("unicode(sent)")).isEqualTo("INTEGER: 65533");
  }

  @Test
  void aTimeIsNotComparedWithTextThatSortsOtherwise() throws SQLException {
    db.execute(
        "CREATE TABLE src (seen TEXT, n INTEGER)",
        "INSERT INTO src VALUES ('1999-12-31T23:00:00-09:00', 1704103200), ('2000-01-01T00:00:00+14:00', 1)");

    assertThatThrownBy(() -> db.loadNew("seen > $last"))
        .hasMessageContainingAll("Column seen", "julianday(seen)");
    assertThatThrownBy(() -> db.loadNew("SELECT seen FROM src WHERE n > $last"))
        .hasMessageContainingAll("Column n", "itself if it holds numbers");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "seen > datetime($last)",
        "seen > coalesce(date($last), '')",
        "seen > CAST($last AS DATETIME)",
        "seen > $last || 'Z'",
        "datetime(seen) > $last",
        "julianday(seen) > julianday($last)",
        "SELECT id, seen FROM (SELECT *, datetime(seen) d FROM src) WHERE d > $last",
        "WITH p(w) AS (SELECT $last) SELECT src.* FROM src, p WHERE seen > datetime(w)"
      })
  void aWatermarkAndItsColumnAreNotConverted(String condition) throws SQLException {
    db.execute(
        "CREATE TABLE src (id INTEGER, seen DATETIME)",
        "INSERT INTO src VALUES (1, '2024-01-05 10:00:00.500')");

    assertThatThrownBy(() -> db.loadNew(condition))
        .hasMessageContainingAll("converts", "column itself with $last itself");
  }

  @Test
  void norIsAWatermarkThatIsText() throws SQLException {
    db.execute(
        "CREATE TABLE src (id INTEGER, seen TEXT, n INTEGER)",
        "INSERT INTO src VALUES (1, '2024-01-05 10:00:00.500', 1704448801)");
    String last = "SELECT '2024-01-05 10:00:00.500'";

    assertThatThrownBy(() -> append("SELECT id FROM src WHERE seen > datetime($last)", last))
        .hasMessageContaining("converts");
    append("SELECT id FROM src WHERE datetime(n, 'unixepoch') > $last", last);
    assertThat(db.column("id")).isEqualTo("BIGINT: 1");
  }

  @Test
  void theRecommendedNumberLoadsMixedOffsetsOnce() throws SQLException {
    String query = "SELECT id, julianday(seen) AS mark FROM src";
    db.execute(
        "CREATE TABLE src (id INTEGER, seen DATETIME)",
        "INSERT INTO src VALUES (1, '2024-01-05T12:00:00.500+02:00')");
    db.load(query);
    db.execute("INSERT INTO src VALUES (2, '2024-01-05 10:00:00.700Z')");

    for (int run = 0; run < 2; run++) {
      append(query + " WHERE julianday(seen) > $last", "SELECT max(mark) FROM t");
      assertThat(db.column("id")).isEqualTo("BIGINT: 1, 2");
    }
  }

  private void append(String query, String last) {
    db.run(
        Task.load(
            "t",
            JdbcSource.of("jdbc:sqlite:" + folder.resolve("db"), query).paramFrom("last", last),
            Mode.APPEND));
  }

  @Test
  void norWithNumbers() throws SQLException {
    db.execute("CREATE TABLE src (seen DATETIME)", "INSERT INTO src VALUES (1704103200)");

    assertThatThrownBy(() -> db.loadNew("seen > $last"))
        .hasMessageContainingAll("Column seen", "itself if it holds numbers");
  }

  @Test
  void bracketsAndBackquotesHoldNames() {
    db.run(
        db.task(
                "SELECT 1 id, $USD AS [Amount $USD], 2 AS [Owner's id], 3 AS `it's`",
                Mode.OVERWRITE)
            .param("USD", 7));

    assertThat(db.column("(\"Amount $USD\" + \"Owner's id\" + \"it's\")")).isEqualTo("BIGINT: 12");
  }
}
