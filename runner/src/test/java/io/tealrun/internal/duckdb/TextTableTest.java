package io.tealrun.internal.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Result;
import org.junit.jupiter.api.Test;

class TextTableTest {
  private final Queries db = new Queries();

  @Test
  void alignsNumbersAndWideCharacters() {
    assertThat(
            db.sql("FROM (VALUES ('東京都庁', 1, [1.50]), (NULL, 1200, [])) t(place, n, xs)")
                .toTable(5))
        .isEqualTo(
            """
        ┌──────────┬─────────┬────────────────┐
        │ place    │       n │ xs             │
        │ varchar  │ integer │ decimal(3,2)[] │
        ├──────────┼─────────┼────────────────┤
        │ 東京都庁 │       1 │ [1.50]         │
        │ NULL     │    1200 │ []             │
        └──────────┴─────────┴────────────────┘
        2 rows
        """);
  }

  @Test
  void countsTheRowsItDoesNotShow() {
    assertThat(db.sql("FROM range(5000)").toTable(2))
        .hasLineCount(8)
        .endsWith("5,000 rows (2 shown)\n");
    assertThat(db.sql("FROM range(0)").toTable(2)).hasLineCount(5).endsWith("\n0 rows\n");
    assertThat(db.open()).isZero();
  }

  @Test
  void escapesControlCharactersAndCutsLongCells() {
    assertThat(
            db.sql("SELECT chr(27) || '[2J' || chr(10) AS \"a\tb\", repeat('😀', 100) AS c")
                .toTable(1))
        .contains("a\\tb", "\\u001b[2J\\n", " " + "😀".repeat(59) + "… ")
        .hasLineCount(7);
  }

  @Test
  void spellsValuesPlainly() {
    assertThat(
            db.sql(
                    "SELECT 0::DECIMAL(32,16), 12000000.5::DOUBLE, TIMESTAMPTZ '2024-01-01 00:00:00Z' a, DATE 'infinity' b, {k: 'A'::BLOB} c")
                .toTable(1))
        .contains(
            "0.0000000000000000",
            "12000000.5",
            "2024-01-01 09:00:00+09:00",
            "infinity",
            "{k: 0x41}");
  }

  @Test
  void showsAPlanWholeAndUnboxed() {
    Result plan = db.sql("EXPLAIN SELECT sum(i) FROM range(9) t(i) GROUP BY i % 2");
    String drawing = (String) plan.maps().get(0).get("explain_value");
    assertThat(plan.toTable(0).lines().toList())
        .hasSizeGreaterThan(3)
        .isEqualTo(drawing.lines().toList());
  }
}
