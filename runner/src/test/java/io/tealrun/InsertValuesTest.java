package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each value of an INSERT is converted to its column, whatever the other rows hold. */
class InsertValuesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.con().sql("CREATE TABLE t (n BIGINT, s VARCHAR, d DECIMAL(25,3))");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (9007199254740993, NULL, NULL), (1e0, DEFAULT, default)",
        "INSERT INTO t (s, n) VALUES (NULL, 9007199254740993), (DEFAULT, 1e0 /* ) */ ),",
        "INSERT INTO t (n) (VALUES (9007199254740992 + 1), ((SELECT 1e0)))",
        "INSERT INTO t BY NAME SELECT * FROM (VALUES (9007199254740993), (1e0)) AS v(n)",
        "INSERT INTO t BY NAME FROM (VALUES ('9007199254740993'), (1e0)) v(n)",
        "WITH one AS (SELECT 1e0) INSERT INTO t (n) VALUES (9007199254740993), ((FROM one))"
      })
  void noDigitIsLost(String insert) {
    lake.con().sql(insert);

    assertThat(lake.rows("FROM t")).containsExactly("9007199254740993|NULL|NULL", "1|NULL|NULL");
  }

  @Test
  void parametersKeepTheirTypes() {
    lake.con().sql("INSERT INTO t (n) VALUES (?), (?)", 9007199254740993L, 1.0);

    assertThat(lake.rows("SELECT n FROM t")).containsExactly("9007199254740993", "1");
  }

  @Test
  void textIsStoredAsItWasWritten() {
    lake.con()
        .sql(
            "INSERT INTO t (s) VALUES (1), ('007'), (1.5), (2.25), (DATE '2024-01-02'), (true), (NULL)");

    assertThat(lake.rows("SELECT s FROM t"))
        .containsExactly("1", "007", "1.5", "2.25", "2024-01-02", "true", "NULL");
  }

  @Test
  void nestedValuesKeepTheirTypes() {
    lake.con().sql("CREATE TABLE u (l BIGINT[], r STRUCT(x BIGINT, y INT))");

    lake.con()
        .sql(
            "INSERT INTO u VALUES ([9007199254740993], {x: 9007199254740993}), ([1e0], {y: 2, x: 1e0})");

    assertThat(lake.rows("FROM u"))
        .containsExactly(
            "[9007199254740993]|{'x': 9007199254740993, 'y': NULL}", "[1]|{'x': 1, 'y': 2}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      (n) VALUES (1), ('007') ; cannot hold 007
      (n) VALUES (1), ('2.5') ; cannot hold 2.5
      (d) VALUES (1.5), ('2.5555') ; cannot hold 2.5555
      """)
  void aValueThatWouldChangeIsRefused(String rows, String message) {
    assertThatThrownBy(() -> lake.con().sql("INSERT INTO t " + rows)).hasMessageContaining(message);
    assertThat(lake.rows("FROM t")).isEmpty();
  }

  @Test
  void anErrorNamesTheLineOfItsValue() {
    assertThatThrownBy(() -> lake.con().sql("INSERT INTO t (n) VALUES\n(1),\n(1e0),\n(nothing)"))
        .hasMessageContainingAll(":4:", "nothing");
  }

  @Test
  void defaultIsRefusedWhereItCannotBeEvaluated() throws IOException {
    lake.editCommit(
        "t",
        0,
        log ->
            log.replace(
                "\\\"metadata\\\":{}",
                "\\\"metadata\\\":{\\\"CURRENT_DEFAULT\\\":\\\"rand()\\\"}"));

    assertThatThrownBy(
            () -> lake.connect(builder -> builder).sql("INSERT INTO t VALUES (1, 'a', DEFAULT)"))
        .hasMessageContaining("a default for column d");
  }

  @Test
  void aListThatIsPartOfAQueryKeepsItsMeaning() {
    lake.con().sql("INSERT INTO t (s) VALUES (1.5), (2.25) EXCEPT (SELECT 1.5)");

    assertThat(lake.rows("SELECT s FROM t")).containsExactly("2.25");
  }

  @Test
  void thousandsOfRowsOfManyTypesAreAllExact() {
    var random = new Random(1);
    List<String> written = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      long n = i % 2 == 0 ? random.nextLong() : i;
      BigDecimal d = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(4));
      written.add("(" + n + (i % 2 == 0 ? "" : "e0") + ", " + d + ", " + d + ")");
      expected.add(n + "|" + d + "|" + d.setScale(3));
    }

    lake.con().sql("INSERT INTO t VALUES " + String.join(",\n", written));

    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrderElementsOf(expected);
  }
}
