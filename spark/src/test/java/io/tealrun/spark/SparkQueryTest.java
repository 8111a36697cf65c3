package io.tealrun.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.catalog.TableName;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkQueryTest {
  private static SparkQuery query(String sql, Map<String, Object> params) {
    return SparkQuery.of("q.sql", sql, params, name -> TableName.ifFit(name, "dbo"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT a, b FROM x, `Y` y JOIN z ON f(a, b) = c, w WHERE a IN (1, b) ORDER BY a, b => x y z w
          SELECT (SELECT max(a) FROM x), b FROM ((y JOIN z USING (a, b)), w) GROUP BY a, b => x y z w
          WITH x AS (SELECT * FROM x), y (a, b) AS (FROM x) SELECT a, b FROM y, z => x z
          WITH x AS (FROM y), y AS (FROM x) (SELECT * FROM y) => y
          WITH RECURSIVE x AS (FROM y UNION ALL FROM x) SELECT * FROM x => y
          SELECT * FROM (WITH x AS (FROM y) FROM x) JOIN x => y x
          SELECT extract(day FROM a), trim(BOTH 'x' FROM (SELECT b FROM y)), a IS DISTINCT FROM b FROM x => y x
          SELECT * FROM VALUES (true, NULL), (false, DATE '2024-01-01') v(a, b), x => x
          SELECT k, v FROM x LATERAL VIEW explode(m) e AS k, v => x
          SELECT * FROM range(3), LATERAL (SELECT * FROM x), y => x y
          SELECT 'it\\'s FROM a', "FROM b", r'\\' /* FROM c */, table, x.from FROM x -- FROM d => x
          TABLE x UNION ALL TABLE y => x y
          SELECT * FROM x JOIN y ON sort = window, z WINDOW w AS (), v AS () => x y z
          FROM x |> WHERE a |> JOIN y |> EXTEND a, b => x y
          SELECT * FROM parquet.`/data/in` JOIN x => x
          SELECT a FROM x GROUP BY a WITH ROLLUP ORDER BY a, y, (SELECT 1), (FROM y) => x y
          """)
  void tablesAreFoundByWhereTheyStand(String sql, String tables) {
    assertThat(query(sql, Map.of()).tables().values())
        .extracting(TableName::table)
        .containsExactly(tables.split(" ", -1));
  }

  @Test
  void aDottedNameKeepsItsLastPartUnlessAnotherTableHasThat() {
    SparkQuery query = query("SELECT a.id FROM Silver.A, b, `silver`.`b`;\n-- end", Map.of());

    assertThat(query.text()).isEqualTo("SELECT a.id FROM `a`, b, `silver.b`");
    assertThat(query.tables())
        .isEqualTo(
            Map.of(
                "a",
                new TableName("silver", "a"),
                "b",
                new TableName("dbo", "b"),
                "silver.b",
                new TableName("silver", "b")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          FROM a WHERE EXISTS (FROM s.a WHERE a.id = 5) => FROM a WHERE EXISTS (FROM `s.a` AS `a` WHERE a.id = 5)
          WITH a AS (SELECT a.* FROM s.a) TABLE s.a => WITH a AS (SELECT a.* FROM `s.a` AS `a`) TABLE `s.a`
          FROM a JOIN s.a b ON a.id = b.id => FROM a JOIN `s.a` b ON a.id = b.id
          SELECT s.a.*, t.a.id FROM s.a, t.a => SELECT `s.a`.*, `t.a`.id FROM `s.a`, `t.a`
          SELECT s.total FROM sales s, s.total t => SELECT s.total FROM sales s, `total` t
          """)
  void aColumnStaysWithItsTable(String written, String sent) {
    assertThat(query(written, Map.of()).text()).isEqualTo(sent);
  }

  @Test
  void aTableCannotQualifyColumnsByTwoNames() {
    assertThatThrownBy(
            () -> query("FROM s.a WHERE EXISTS (FROM b a WHERE s.a.id = a.id)", Map.of()))
        .hasMessageContaining("q.sql:1: Columns are qualified both by s.a and by a.");
  }

  @Test
  void aValueStaysAValue() {
    Map<String, Object> params =
        new HashMap<>(
            Map.of(
                "s",
                "a'\"\\`$n",
                "n",
                -1,
                "d",
                LocalDate.of(2024, 1, 2),
                "xs",
                List.of("007", 8),
                "code",
                "007",
                "env",
                "dev"));
    params.put("none", null);

    assertThat(
            query(
                    "SELECT '$s', \"${n}x $$ \\$n\", 5-$n, $d, $none AS `$s` FROM t_$env WHERE a IN $xs AND b = $code /* $z */ LIMIT 1",
                    params)
                .text())
        .isEqualTo(
            "SELECT 'a\\'\\\"\\\\`$n', \"-1x $ \\$n\", 5-(-1), DATE '2024-01-02', NULL AS `a'\"\\``$n` FROM t_dev WHERE a IN ('007', '8') AND b = '007' /* $z */ LIMIT 1");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"SELECT $v, plain name", "SELECT r'$v', raw string", "SELECT a$v, Part of a name"})
  void aValueThatWouldBecomeSqlIsRefused(String sql, String reason) {
    assertThatThrownBy(() -> query(sql, Map.of("v", "1' OR true")))
        .hasMessageContainingAll("q.sql:1", reason)
        .hasMessageNotContaining("OR true");
  }

  @Test
  void aNumberInAListDoesNotMakeNumbersOfItsTexts() {
    Map<String, Object> params = Map.of("a", "007", "b", 8);

    assertThat(query("FROM t WHERE code IN ($a, $b) AND n = $b", params).text())
        .isEqualTo("FROM t WHERE code IN ('007', '8') AND n = 8");
    assertThatThrownBy(() -> query("FROM t WHERE code IN ($a, 8)", params))
        .hasMessageContaining("in a list that has numbers");
  }

  @Test
  void aTokenGoesOverTlsUnlessItStaysOnThisMachine() {
    assertThat(ConnectUrl.parse("sc://spark.example/;token=a+b%3D;user_id=etl;x-cluster=7"))
        .isEqualTo(
            new ConnectUrl(
                "spark.example",
                15002,
                true,
                "etl",
                Map.of("authorization", "Bearer a+b=", "x-cluster", "7")));
    assertThat(List.of("127.0.0.1:1", "LocalHost", "[::1]"))
        .noneMatch(host -> ConnectUrl.parse("sc://" + host + "/;token=a").usesTls());
    assertThatThrownBy(() -> ConnectUrl.parse("sc://host/path?token=hush"))
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() -> ConnectUrl.parse("sc://host:99999")).hasMessageContaining("not valid");
  }
}
