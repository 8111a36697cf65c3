package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShowTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private static List<String> cells(String line) {
    return Stream.of(line.substring(1).split("│")).map(String::strip).toList();
  }

  private List<String> show(String sql, int maxRows) {
    return lake.con().sql(sql).toTable(maxRows).lines().toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      FROM t                                                   | id,k  | 0,0           | 5,000
      SELECT id, id FROM t ORDER BY id DESC -- last first      | id,id | 4999,4999     | 5,000
      (FROM t WHERE k = 1)                                     | id,k  | 1,1           | 2,500
      FROM t WHERE id BETWEEN 10 AND 59                        | id,k  | 10,0          | 50
      FROM t LIMIT 7 OFFSET 2                                  | id,k  | 2,0           | 7
      SELECT DISTINCT id // 2 a, 1 b FROM t ORDER BY a         | a,b   | 0,1           | 2,500
      SELECT i, i FROM range(700000) r(i) ORDER BY -i          | i,i   | 699999,699999 | 700,000
      SELECT i, i + 1 AS tealrun__row FROM range(700000) r(i)  | i,tealrun__row | 0,1   | 700,000
      PIVOT (SELECT i, 'a' k FROM range(700000) r(i)) ON k USING count(*) ORDER BY i | i,a | 0,1 | 700,000
      """)
  void theFirstRowsComeWithTheCountOfAll(String sql, String names, String first, String count) {
    lake.overwrite("t", "SELECT i AS id, i % 2 AS k FROM range(5000) r(i)");
    List<String> lines = show(sql, 3);
    assertThat(lines).hasSize(9).endsWith(count + " rows (3 shown)");
    assertThat(cells(lines.get(1))).containsExactly(names.split(","));
    assertThat(cells(lines.get(4))).containsExactly(first.split(","));
  }

  @ParameterizedTest
  @ValueSource(strings = {"DESCRIBE t", "SUMMARIZE t", "TABLE t"})
  void otherFormsOfQueryAreCounted(String sql) {
    lake.overwrite("t", "SELECT i AS a, i AS b FROM range(2) r(i)");
    assertThat(show(sql, 1)).endsWith("2 rows (1 shown)");
    assertThat(show(sql, 0)).endsWith("2 rows (0 shown)");
    assertThat(show(sql, Integer.MAX_VALUE)).endsWith("2 rows");
  }

  @Test
  void aPlanIsShownWhole() {
    assertThat(show("EXPLAIN FROM range(9)", 0))
        .anyMatch(line -> line.contains("RANGE"))
        .noneMatch(line -> line.contains("shown"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      FROM t WHERE random() < 0.9           | 5000
      FROM t USING SAMPLE 90% (bernoulli)   | 5000
      FROM t TABLESAMPLE 90% (bernoulli)    | 5000
      FROM lucky                            | 5000
      FROM t WHERE coin()                   | 5000
      """)
  void aQueryThatVariesShowsAsManyRowsAsItCounts(String sql, int maxRows) {
    lake.overwrite("t", "FROM range(5000)");
    lake.con()
        .sql("CREATE MACRO coin() AS random() < 0.9; CREATE VIEW lucky AS FROM t WHERE coin()");
    List<String> lines = show(sql, maxRows);
    assertThat(lines).endsWith(String.format(Locale.ROOT, "%,d rows", lines.size() - 6));
  }

  @Test
  void aLargeResultThatVariesIsCountedInTheRunThatIsShown() {
    List<String> lines =
        show("SELECT count(*) OVER () AS total FROM range(1400000) WHERE random() < 0.9", 1);
    long total = Long.parseLong(cells(lines.get(4)).get(0));
    assertThat(lines).endsWith(String.format(Locale.ROOT, "%,d rows (1 shown)", total));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT CASE WHEN id = 2999999 THEN error('late') END AS n FROM t",
        "SELECT * REPLACE (if(id = 2999999, 'late', '1')::INT AS id) FROM t",
        "FROM failing"
      })
  void anErrorInALateRowIsRaised(String sql) {
    lake.overwrite("t", "FROM range(3000000) r(id)");
    lake.con().sql("CREATE VIEW failing AS SELECT if(id = 2999999, error('late'), 1) AS n FROM t");
    assertThatThrownBy(() -> show(sql, 3))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining("late");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 41, 100_000})
  void aModestResultRunsOnce(int rows) {
    lake.con().sql("CREATE SEQUENCE ticks");
    show("SELECT nextval('ticks') FROM range(" + rows + ")", 40);
    assertThat(lake.con().sql("SELECT nextval('ticks')").value(int.class)).isEqualTo(rows + 1);
  }

  /** Fetching these values would take minutes. */
  @Test
  @Timeout(60)
  void aLargeResultIsNotFetched() {
    assertThat(show("SELECT i" + ", 'some text'".repeat(100) + " FROM range(20000000) r(i)", 1))
        .endsWith("20,000,000 rows (1 shown)");
  }
}
