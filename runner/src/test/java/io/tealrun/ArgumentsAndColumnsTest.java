package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsAndColumnsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aNamedArgumentIsAlwaysAValue() {
    Map<String, Object> arguments = Map.of("name", "version", "n", -1, "unused", 0);

    assertThat(
            lake.con()
                .sql("SELECT concat_ws('|', $name, '$name', 5-$n, ${n}) -- $none", arguments)
                .value(String.class))
        .isEqualTo("version|$name|6|-1");
    assertThat(lake.con().sql("SET VARIABLE v = $n; SELECT $v", arguments).value(int.class))
        .isEqualTo(-1);
    assertThatThrownBy(() -> lake.con().sql("SELECT 1,\n$nmae", arguments))
        .hasMessage("SQL:2 uses $nmae, which the map of arguments lacks. Did you mean 'name'?");
  }

  @Test
  void aMapIsStillAValueForAQuestionMark() {
    assertThat(lake.con().sql("SELECT (?)['a']", Map.of("a", 1)).value(int.class)).isEqualTo(1);
    assertThatThrownBy(() -> lake.con().sql("SELECT 1", Map.of("a", 1)))
        .hasMessageContaining("no placeholder");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM t",
        "SELECT id, id, now(), NULL AS none, {a: [1.5]} FROM t",
        "PIVOT t ON name USING sum(id)",
        "DESCRIBE t",
        "SUMMARIZE t",
        "SHOW TABLES",
        "DESCRIBE HISTORY t",
        "EXPLAIN FROM t",
        "SELECT count(*) FROM t",
        "FROM table_changes('t', 0)",
        "DELETE FROM t"
      })
  void columnsAreThoseOfTheRows(String sql) {
    lake.overwrite("t", "SELECT 1 AS id, 'a' AS name");
    Result result = lake.con().sql(sql);

    try (Rows rows = result.rows()) {
      assertThat(result.columns()).isNotEmpty().isEqualTo(rows.columns());
    }
  }

  @Test
  void askingForColumnsRunsNothing() {
    assertThat(lake.con().sql("SELECT error('ran')::INT AS n FROM range(3)").columns())
        .containsExactly(new Column("n", "INTEGER"));
  }

  @Test
  void aTableFitsAWidthWithoutCuttingANumber() {
    Result wide =
        lake.con()
            .sql(
                "SELECT 123456789012345678 AS n, repeat('漢', 30) AS a, repeat('b', 50) AS b, 1 AS c");

    for (int width : List.of(30, 45, 60, 100)) {
      String table = wide.toTable(5, width);
      assertThat(table).contains("123456789012345678");
      assertThat(
              table
                  .replace("漢", "xx")
                  .lines()
                  .filter(line -> !line.contains("row"))
                  .map(String::length)
                  .distinct())
          .singleElement()
          .satisfies(length -> assertThat(length).isLessThanOrEqualTo(width));
    }
    assertThat(wide.toTable(5, 45)).endsWith("1 row, 4 columns (2 shown)\n");
  }
}
