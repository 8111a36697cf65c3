package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppendTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.overwrite(
        "t",
        "SELECT 1 AS a, 1.5::DECIMAL(5,2) AS b, {'x': 1, 'y': 'one'} AS s, DATE '2024-01-01' AS d");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      3 AS b, 2 AS a ; 2|3.00|NULL|NULL
      2 AS "A", 3 AS "B" ; 2|3.00|NULL|NULL
      {'Y': 'two', 'x': 2} AS s ; NULL|NULL|{'x': 2, 'y': two}|NULL
      {'x': 2} AS s ; NULL|NULL|{'x': 2, 'y': NULL}|NULL
      NULL AS a, NULL AS s ; NULL|NULL|NULL|NULL
      2.0 AS a, 1.230::DOUBLE AS b ; 2|1.23|NULL|NULL
      '2' AS a, '1.2' AS b, '2024-02-03' AS d ; 2|1.20|NULL|2024-02-03
      """)
  void matchesByNameAndConvertsExactly(String columns, String row) {
    lake.append("t", "SELECT " + columns);

    assertThat(lake.rows("FROM t WHERE a IS DISTINCT FROM 1")).containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      1 AS a, 2 AS extra, 3 AS more ; no column extra, more
      {'x': 1, 'z': 2} AS s ; no column s.z
      2.7 AS a ; Column a is INTEGER, which cannot hold 2.7
      '2.7' AS a ; cannot hold 2.7
      '27e-1' AS a ; cannot hold 27e-1
      'seven' AS a ; cannot hold seven
      3000000000 AS a ; cannot hold 3000000000
      1.239 AS b ; Column b is DECIMAL(5,2), which cannot hold 1.239
      {'x': 2.5::DOUBLE} AS s ; Column s.x
      TIMESTAMP '2024-01-01 10:00:00' AS d ; cannot hold 2024-01-01 10:00:00
      1 AS a, 2 AS "A" ; columns a and A
      [1] AS a ; another shape
      """)
  void refusesWhatWouldBeLost(String columns, String message) throws IOException {
    List<Path> before = lake.contents("t");

    assertThatThrownBy(() -> lake.append("t", "SELECT " + columns))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining(message);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"NULL AS a", "2 AS b", "unnest([1, NULL]) AS a", "1 AS a, {'x': NULL} AS s"})
  void enforcesNotNull(String columns) throws IOException {
    lake.editCommit(
        "t",
        0,
        log ->
            log.replace(
                "\\\"integer\\\",\\\"nullable\\\":true", "\\\"integer\\\",\\\"nullable\\\":false"));

    assertThatThrownBy(() -> lake.append("t", "SELECT " + columns))
        .hasMessageContaining("is NOT NULL");
    assertThat(lake.append("t", "SELECT 2 AS a, NULL AS s").version()).isEqualTo(1);
  }

  @Test
  void noRowsCommitNothing() throws IOException {
    List<Path> before = lake.contents("t");

    assertThat(lake.append("t", "FROM t LIMIT 0").skipReason())
        .contains("the query returned no rows");
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void noRowsStillMakeOrEmptyATable() {
    lake.append("made", "SELECT 'x' AS name LIMIT 0");
    lake.overwrite("t", "SELECT 'x' AS name LIMIT 0");

    for (String table : List.of("made", "t")) {
      assertThat(lake.columns(table)).containsExactly("name VARCHAR");
      assertThat(lake.rows("FROM " + table)).isEmpty();
    }
  }

  @Test
  void theLogIsNamedInAsciiDigitsInAnyLocale() {
    Locale original = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("ar-EG"));
    try {
      IntStream.range(0, 10).forEach(unused -> lake.append("t", "SELECT 1 AS a"));
      assertThatThrownBy(() -> lake.connect(builder -> builder).sql("FROM t").maps())
          .hasMessageContaining("u-nu-latn");
      Locale.setDefault(Locale.forLanguageTag("ar-EG-u-nu-latn"));
      assertThat(lake.rows("SELECT sum(a) FROM t")).containsExactly("11");
    } finally {
      Locale.setDefault(original);
    }
    assertThat(lake.tableFolder("t").resolve("_delta_log/00000000000000000010.checkpoint.parquet"))
        .exists();
  }

  @Test
  void checkpointsAtTheTablesInterval() throws IOException {
    lake.editCommit(
        "t",
        0,
        log ->
            log.replace(
                "\"configuration\":{}", "\"configuration\":{\"delta.checkpointInterval\":\"3\"}"));
    for (int i = 0; i < 7; i++) {
      lake.append("t", "SELECT 1 AS a");
    }
    for (int version = 0; version < 6; version++) {
      Files.delete(lake.commitFile("t", version));
    }

    assertThat(lake.contents("t"))
        .map(path -> path.getFileName().toString())
        .filteredOn(name -> name.contains(".checkpoint."))
        .containsExactly(
            "00000000000000000003.checkpoint.parquet", "00000000000000000006.checkpoint.parquet");
    assertThat(lake.connect(builder -> builder).sql("SELECT sum(a) FROM t").value(Long.class))
        .isEqualTo(8);
  }

  @Test
  void aCommitThatIsMadeDoesNotDependOnReadingTheLogAgain() throws IOException {
    lake.append("fresh", "SELECT 1 AS x");
    lake.append("fresh", "SELECT 2 AS x");
    lake.editCommit("fresh", 0, text -> "gone");

    assertThat(lake.append("fresh", "SELECT 3 AS x").version()).isEqualTo(2);
  }
}
