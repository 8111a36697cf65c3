package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Comparisons of 128-bit numbers, which some builds of DuckDB get wrong, by each way in which SQL
 * reaches DuckDB. In table {@code t}, {@code b} is one above {@code a} in every tenth row.
 */
class WideNumbersTest {
  private static final int ROWS = 5_000;
  private static final String PAIRS =
      "SELECT i::INT AS i, i::DECIMAL(38,0) AS a, (i + (i % 10 = 0)::INT)::DECIMAL(38,0) AS b"
          + " FROM range("
          + ROWS
          + ") r(i)";
  private static final String WORKAROUND = "current_setting('debug_verify_vector')";

  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.overwrite("t", PAIRS);
  }

  private static List<Integer> rowsWhere(IntPredicate wanted) {
    return IntStream.range(0, ROWS).filter(wanted).boxed().toList();
  }

  /** Checks a result whose {@code same} is the value of {@code a = b}. */
  private void assertSame(Result result) {
    assertThat(result.maps().stream().filter(row -> !isTrue(row.get("same"))))
        .extracting(row -> row.get("i"))
        .containsExactlyInAnyOrderElementsOf(rowsWhere(i -> i % 10 == 0));
  }

  private static boolean isTrue(Object value) {
    return Boolean.TRUE.equals(value) || Integer.valueOf(1).equals(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i, a = b AS same FROM t",
        "SELECT i, a==b AS same FROM t",
        "SELECT i, \"=\"(a, b) AS same FROM t",
        "SELECT i, #2 = #3 AS same FROM t",
        "SELECT i, a = 0 + b AS same FROM t",
        "SELECT i, a = interval AS same FROM (SELECT i, a, b AS interval FROM t)",
        "SELECT i, a = t.end AS same FROM (SELECT i, a, b AS \"end\" FROM t) t",
        "SELECT i, {'k': a} = {'k': b} AS same FROM t",
        "SELECT i, [a] = [b] AS same FROM t",
        "SELECT i, (a, i) = (b, i) AS same FROM t",
        "SELECT i, a = ANY ([b]) AS same FROM t",
        "SELECT i, CASE a WHEN b THEN 1 END AS same, CASE a WHEN b THEN 2 END AS again FROM t",
        "SELECT i, nullif(a, b) IS NULL AS same, nullif(a, b) + 1 AS again FROM t",
        "SELECT i, i >= 0 AND a = b AND i >= 0 AS same FROM t",
        "SELECT i, a = b AS same FROM (SELECT i, max(a) AS a, max(b) AS b FROM t GROUP BY i)",
        "FROM t JOIN (SELECT 1) ON true SELECT i, a = b AS same",
        "FROM query('SELECT i, a = b AS same FROM t')",
        "CREATE MACRO tealrun_eq(x, y) AS x = y; SELECT i, tealrun_eq(a, b) AS same FROM t",
        "SELECT i, 0 AS k, sum(a - b) = 0 AS same FROM t GROUP BY 1, 2",
        "SELECT i, 0 \"k\", sum(a - b) = 0 AS same FROM t GROUP BY i, k",
        "SELECT k: 0, i, sum(a - b) = 0 AS same FROM t GROUP BY i, k",
        "FROM t SELECT i, 0 k, sum(a - b) = 0 AS same GROUP BY GROUPING SETS ((i, k))",
        "SELECT i, 0 AS K, sum(a - b) = 0 AS same FROM t GROUP BY i, \"k\"",
        "SELECT i, 0 AS 'k', sum(a - b) = 0 AS same FROM t GROUP BY i, k",
        "SELECT i, 0 AS k, sum(a - b) = 0 AS same FROM t GROUP BY i, 2",
        "SELECT DISTINCT ON (i) 0 AS k, i, sum(a - b) = 0 AS same FROM t GROUP BY i, k",
        "SELECT DISTINCT ON (i) i, 0 AS k, sum(a - b) = 0 AS same FROM t GROUP BY i, k",
        "SELECT i, max(i) AS offset, 0 AS k, sum(a - b) = 0 AS same FROM t GROUP BY i, k",
        "SELECT i, 0 AS offset, sum(a - b) = 0 AS same FROM t GROUP BY i, \"offset\"",
        "SELECT i, mode() WITHIN GROUP (ORDER BY i) m, 0 k, sum(a - b) = 0 AS same FROM t GROUP BY i, k",
        "SELECT * EXCLUDE (b) REPLACE (0 AS a), sum(a - b) = 0 AS same FROM t GROUP BY 1, 2",
        "SELECT i, range BETWEEN b AND b AS same FROM (SELECT i, a AS range, b FROM t)",
        "SELECT i, a BETWEEN 0 + preceding AND b AS same FROM (SELECT *, b AS preceding FROM t)",
        "SELECT i, max(a = b) OVER (ORDER BY i ROWS BETWEEN 0 PRECEDING AND CURRENT ROW) AS same FROM t",
        "SELECT i, count(*) OVER (ORDER BY i ROWS BETWEEN 0 PRECEDING AND (a <> b)::INT FOLLOWING) = 1 AS same FROM t",
        "SELECT i, sum(a - b) = 0::HUGEINT AS same FROM t GROUP BY i, 0::HUGEINT",
        "SELECT i, sum(a - b) = 0::HUGEINT AS same FROM t GROUP BY (i, 0::HUGEINT)",
        "SELECT i, sum(a - b) = 0::HUGEINT AS same FROM t GROUP BY ROW(i, 0::HUGEINT)",
        "SELECT i, sum(a - b) = '0'::HUGEINT AS same FROM t GROUP BY i, HUGEINT '0'",
        "SELECT i, HUGEINT '0' AS k, sum(a - b) = '0'::HUGEINT AS same FROM t GROUP BY i, k",
        "SELECT i, 0::\"HUGEINT\" AS k, sum(a - b) = 0::HUGEINT AS same FROM t GROUP BY 1, 2",
        "SELECT i, sum(a - b) = 0::DOUBLE::HUGEINT AS same FROM t GROUP BY i, 0::DOUBLE PRECISION::HUGEINT",
        "SELECT i, sum(a - b) = 1 - 1 AS same FROM t GROUP BY i, \"-\"(1, 1)",
        "SET VARIABLE z = 0; SELECT i, sum(a - b) = getvariable('z') AS same FROM t GROUP BY i, \"getvariable\"('z')",
        "SELECT COLUMNS(* EXCLUDE (b) REPLACE (0 AS a)), sum(a - b) = 0 AS same FROM t GROUP BY 1, 2",
        "SELECT i, a AS current_date, b = current_date AS same FROM t",
        "CREATE TEMP TABLE s AS SELECT i, sum(a - b) = 0::HUGEINT AS same FROM t GROUP BY (i, 0::HUGEINT) WITH DATA; FROM s",
        "CREATE TEMP TABLE s (i INT, a HUGEINT, b HUGEINT, k HUGEINT AS (0)); INSERT INTO s FROM t;"
            + " SELECT i, sum(a - b) = 0::HUGEINT AS same FROM s GROUP BY i, k",
        "PIVOT (SELECT i, a, b, 'same' AS k FROM t) ON k USING bool_and(a = b) GROUP BY i",
        "CREATE VIEW v AS SELECT i, a = b AS same FROM t; FROM v",
        "CREATE VIEW v AS SELECT i, true AS same FROM t; CREATE VIEW w AS FROM v;"
            + " CREATE OR REPLACE VIEW v AS SELECT i, a = b AS same FROM t; FROM w",
        "CREATE MACRO eq(x, y) AS x = y; SELECT i, eq(a, b) AS same FROM t",
        "CREATE MACRO pow(x, y) AS x = y; SELECT i, pow(a, b) AS same FROM t",
        "CREATE MACRO m() AS TABLE SELECT i, a = b AS same FROM t; FROM m()",
        "CREATE TEMP TABLE s AS SELECT i, a = b AS same FROM t; FROM s",
        "CREATE TEMP TABLE s (i INT, same BOOLEAN); INSERT INTO s SELECT i, a = b FROM t; FROM s",
        "CREATE TEMP TABLE s AS SELECT *, false AS same FROM t; UPDATE s SET same = a = b; FROM s",
        "CREATE TEMP TABLE s (i INT, a HUGEINT, b HUGEINT, same BOOLEAN AS (a = b));"
            + " INSERT INTO s FROM t; FROM s",
        "CREATE TEMP TABLE s (i INT, a HUGEINT, b HUGEINT, CHECK ((a = b) <> (i % 10 = 0)));"
            + " INSERT INTO s FROM t; SELECT i, i % 10 > 0 AS same FROM s",
        "SET VARIABLE found = (SELECT list({'i': i, 'same': a = b}) FROM t);"
            + " SELECT unnest(getvariable('found'), recursive := true)",
        "SET debug_verify_vector = 'none'; SELECT i, a = b AS same FROM t",
        "SET VARIABLE x = (SELECT max(a = b) FROM t); SET SESSION debug_verify_vector = 'none';"
            + " SELECT i, a = b AS same FROM t",
        "RESET debug_verify_vector; SELECT i, a = b AS same FROM t"
      })
  void usersSqlIsRightThroughTheConnectionAndInATask(String script) {
    lake.run(lake.task("out", Mode.OVERWRITE, script)).orThrow();

    assertSame(lake.con().sql("FROM out"));
    assertSame(lake.con().sql(script));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i, 0 AS k, sum(a - b) = 0 AS same FROM t GROUP BY i",
        "SELECT i, 0 AS k, sum(a - b) = 0 AS same FROM t GROUP BY ALL",
        "SELECT i, sum(a - b) OVER (ORDER BY a ROWS BETWEEN 0 PRECEDING AND CURRENT ROW) = 0 AS same FROM t",
        "SELECT i, max(b - a) OVER (ORDER BY a RANGE BETWEEN 0 PRECEDING AND 0 FOLLOWING) = 0 AS same FROM t",
        "SELECT i, max(b - a) OVER (ORDER BY a GROUPS BETWEEN CURRENT ROW AND CURRENT ROW) = 0 AS same FROM t",
        "SELECT i, max(b - a) OVER (PARTITION BY a ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) = 0 AS same FROM t"
      })
  void constantsAndFramesAreRightWithoutTheWorkaround(String query) {
    Result result = lake.con().sql("SELECT *, " + WORKAROUND + " AS setting FROM (" + query + ")");

    assertSame(result);
    assertThat((String) result.maps().get(0).get("setting")).isEqualToIgnoringCase("none");
  }

  @Test
  void aPreparedStatementIsRight() {
    String script =
        "CREATE TEMP TABLE s AS FROM t; CREATE TEMP TABLE r (i INT, same BOOLEAN);"
            + " PREPARE p AS INSERT INTO r SELECT i, a = b FROM s; EXECUTE p; FROM r";

    lake.run(lake.task("out", Mode.OVERWRITE, script)).orThrow();

    assertSame(lake.con().sql("FROM out"));
  }

  @Test
  void aCopiedFileIsRight() {
    Path file = lake.folder().resolve("same.parquet");

    lake.con().sql("COPY (SELECT i, a = b AS same FROM t) TO '" + file + "'");

    assertSame(lake.con().sql("FROM '" + file + "'"));
  }

  @Test
  void aViewInAnAttachedDatabaseIsRight() {
    String attach = "ATTACH '" + lake.folder().resolve("other.duckdb") + "' AS other;";
    String create =
        " CREATE TABLE other.pairs AS FROM t;"
            + " CREATE VIEW other.v AS SELECT i, a = b AS same FROM other.pairs;";
    try (Tealrun maker = lake.connect(builder -> builder)) {
      maker.sql(attach + create);
    }

    assertSame(lake.con().sql(attach + " FROM other.v"));
  }

  @Test
  void anIndexOnAComparisonIsRightOrRefused() {
    lake.con()
        .sql("CREATE TEMP TABLE s (i INT, a HUGEINT, b HUGEINT); CREATE INDEX plain ON s (a)");
    try {
      lake.con().sql("CREATE UNIQUE INDEX pairs ON s ((i // 2), (a = b))");
    } catch (TealrunException refused) {
      assertThat(refused).hasMessageContaining("Store the comparison in a column");
    }

    lake.con().sql("INSERT INTO s SELECT i, i, i + i % 2 FROM range(4000) r(i)");

    assertThat(lake.con().sql("SELECT count(*) FROM s").value(long.class)).isEqualTo(4000);
  }

  /** Only two rows of {@code s} can match, and the join has no equality to hash by. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ANTI JOIN s ON t.i <> s.j AND t.b + s.c = s.d + t.a",
        "LEFT JOIN s ON t.i <> s.j AND t.b + s.c = s.d + t.a WHERE s.j IS NULL",
        "SEMI JOIN s ON t.i <> s.j AND t.b + s.c > s.d + t.a"
      })
  void aNestedLoopJoinIsRight(String join) {
    lake.con()
        .sql(
            "CREATE TEMP TABLE s AS SELECT 20 * range::INT AS j, range::DECIMAL(30) AS c,"
                + " (range + 5 * (range NOT IN (96, 97))::INT)::DECIMAL(30) AS d FROM range(200)");

    assertThat(lake.con().sql("SELECT t.i FROM t " + join + " ORDER BY 1").list(Integer.class))
        .isEqualTo(rowsWhere(i -> i % 10 == 0));
  }

  @Test
  void storesAComparisonOfSums() {
    lake.overwrite(
        "invoices",
        "SELECT i % 200 AS customer, 10 AS billed, 10 - (i % 4 = 0)::INT AS paid FROM range(2000) r(i)");

    lake.overwrite(
        "settled", "SELECT customer, sum(paid) >= sum(billed) AS ok FROM invoices GROUP BY ALL");

    assertThat(lake.con().sql("SELECT ok FROM settled ORDER BY customer").list(Boolean.class))
        .isEqualTo(IntStream.range(0, 200).mapToObj(customer -> customer % 4 != 0).toList());
  }

  @Test
  void replaceWhereDeletesJustTheMatchingRows() {
    lake.con()
        .sql("SELECT -1 AS i, 1 AS a, 2 AS b")
        .write()
        .mode(Mode.REPLACE_WHERE)
        .where("a <> b")
        .saveAsTable("t");

    assertThat(lake.con().sql("SELECT i FROM t WHERE i >= 0 ORDER BY i").list(Integer.class))
        .isEqualTo(rowsWhere(i -> i % 10 != 0));
  }

  @Test
  void aCheckCountsTheRowsThatFailIt() throws IOException {
    lake.task("out", Mode.OVERWRITE, "FROM t");
    Path file =
        Files.writeString(
            lake.folder().resolve("sql/pipeline.yaml"),
            "tasks:\n  - {sql: out, mode: overwrite, checks: [{sql: 'FROM $result WHERE (a = b) IS NOT TRUE'}]}");

    assertThatThrownBy(lake.con().run(PipelineFile.load(file).pipeline())::orThrow)
        .hasMessageContaining("failed on " + ROWS / 10 + " rows");
  }

  /**
   * The files' partition values are compared in one query, and there are enough files to fill a
   * loop.
   */
  @Test
  void skipsFilesByAComparisonOfPartitionValues() {
    lake.con()
        .sql("FROM t WHERE i < 70")
        .write()
        .mode(Mode.OVERWRITE)
        .partitionBy("a", "b")
        .saveAsTable("parts");

    assertThat(lake.con().sql("SELECT i FROM parts WHERE a = b ORDER BY i").list(Integer.class))
        .isEqualTo(rowsWhere(i -> i < 70 && i % 10 != 0));
  }

  @Test
  void aMergeByAWideKeyConvertsAndMatchesEveryRow() {
    lake.con()
        .sql("SELECT i, a::DECIMAL(38,2) AS a, a::HUGEINT AS b FROM t WHERE i % 20 = 0")
        .write()
        .mode(Mode.MERGE)
        .key("a")
        .saveAsTable("t");

    assertThat(lake.con().sql("SELECT i FROM t WHERE a < b ORDER BY i").list(Integer.class))
        .isEqualTo(rowsWhere(i -> i % 20 == 10));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM t WHERE a = b AND (i < 5 OR a BETWEEN b AND b + 1)",
        "SELECT i, a > 5, nullif(a, 0), CASE WHEN b IN (1, 2) THEN now() END FROM t",
        "SELECT t.i FROM t LEFT JOIN t u ON t.a = u.b AND u.i > 0 JOIN t w ON w.a <= t.a AND w.i = 1",
        "SELECT i FROM t GROUP BY i HAVING sum(a) >= sum(b)",
        "SELECT i % 7, count(*) n, rank() OVER (ORDER BY sum(a)), sum(a) > 0 FROM t GROUP BY 1 ORDER BY n",
        "SELECT 'web' AS channel, sum(a) > 0 FROM t GROUP BY ROLLUP (t.i, substr(b::TEXT, 1, 2))",
        "SELECT i, 'web' AS channel, sum(a) > 0 FROM t GROUP BY i UNION ALL SELECT i, 'shop' channel, true AS paid FROM t",
        "SELECT sum(a) OVER (ORDER BY i ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM t",
        "SELECT sum(a) OVER (ORDER BY b RANGE BETWEEN CURRENT ROW AND 2 FOLLOWING) FROM t",
        "SELECT sum(a) OVER (ORDER BY DATE '2020-01-01' + i RANGE BETWEEN INTERVAL 3 DAYS PRECEDING AND CURRENT ROW) FROM t"
      })
  void whatCannotGoWrongIsNotSlowedDown(String query) {
    lake.con().sql("CREATE VIEW unrelated AS SELECT a = b AS same FROM t");
    lake.con().sql("CREATE TEMP TABLE earlier AS FROM unrelated");
    String setting = "SELECT " + WORKAROUND + " AS setting FROM (" + query + ") LIMIT 1";

    lake.overwrite("out", setting);

    assertThat(lake.con().sql(setting).value(String.class)).isEqualToIgnoringCase("none");
    assertThat(lake.con().sql("FROM out").value(String.class)).isEqualToIgnoringCase("none");
  }

  @ParameterizedTest
  @ValueSource(strings = {"APPEND", "MERGE"})
  void aWriteThatConvertsValuesIsNotSlowedDown(Mode mode) {
    lake.overwrite(
        "out",
        "SELECT 0::BIGINT AS k, 0.00 AS price, current_date AS day, now() AS seen, 0e0 AS ratio, '' AS setting");
    ResultWriter writer =
        lake.con()
            .sql(
                "SELECT sum(i) AS k, '1.50' AS price, '2024-01-05' AS day, "
                    + "'2024-01-05 10:00' AS seen, '0.5' AS ratio, "
                    + WORKAROUND
                    + " AS setting FROM t")
            .write()
            .mode(mode);

    (mode == Mode.MERGE ? writer.key("k") : writer).saveAsTable("out");

    assertThat(lake.con().sql("SELECT setting FROM out WHERE k > 0").value(String.class))
        .isEqualToIgnoringCase("none");
  }
}
