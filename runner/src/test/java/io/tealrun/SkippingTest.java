package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkippingTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void fourFiles() {
    for (int n = 0; n < 4; n++) {
      lake.append(
          "t",
          "SELECT range::INT AS n, 'k' || range // 10 AS k, DATE '2024-01-01' + range::INT AS day, {'x': range} AS s, range * 1.5 AS m, if(range < 10, NULL, 1) AS gap FROM range("
              + n * 10
              + ", "
              + (n + 1) * 10
              + ")");
    }
  }

  private String filesRead(String query) {
    return lake.con()
        .sql("EXPLAIN " + query)
        .toTable(0)
        .lines()
        .reduce("", (earlier, line) -> line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      FROM t ; 4 ; 40
      FROM t WHERE n = 15 ; 1 ; 1
      FROM t WHERE n > 99 ; 0 ; 0
      FROM t WHERE n IN (1, 35) ; 2 ; 2
      FROM t WHERE n < 5 OR k = 'k3' ; 2 ; 15
      FROM t WHERE k LIKE 'k2%' ; 1 ; 10
      FROM t WHERE s.x >= 30 ; 1 ; 10
      FROM t WHERE m < 1.6 ; 1 ; 2
      FROM t WHERE gap IS NULL ; 1 ; 10
      FROM t WHERE gap = 1 ; 3 ; 30
      FROM t WHERE day < TIMESTAMP '2024-01-02 12:00:00' ; 1 ; 2
      FROM t WHERE day > current_date ; 0 ; 0
      FROM t WHERE n % 10 = 0 ; 4 ; 4
      FROM v WHERE id = 15 ; 1 ; 1
      WITH c AS (FROM t) FROM c a, c b WHERE a.n = 1 AND b.n = 39 ; 2 ; 1
      FROM t a JOIN t b ON a.n + 10 = b.n WHERE a.n = 1 AND b.k = 'k1' ; 2 ; 1
      FROM t a JOIN t b USING (gap) WHERE a.n = 11 ; 4 ; 30
      FROM t WHERE n = 1 AND 39 = (SELECT max(n) FROM query_table('t')) ; 4 ; 1
      FROM (FROM t QUALIFY row_number() OVER (ORDER BY n DESC) > 1) WHERE n = 1 ; 4 ; 1
      """)
  void readsOnlyTheFilesThatCanMatch(String query, int files, int rows) {
    fourFiles();
    lake.con().sql("CREATE VIEW v AS SELECT n AS id FROM t");

    assertThat(filesRead(query)).isEqualTo("dbo.t, version 3: " + files + " of 4 files read");
    assertThat(lake.con().sql("SELECT count(*) FROM (" + query + ")").value(Integer.class))
        .isEqualTo(rows);
  }

  @Test
  void eachStatementOfATaskGetsItsOwnFiles() {
    fourFiles();

    lake.run(
            lake.task(
                "out",
                Mode.OVERWRITE,
                """
        CREATE VIEW v AS FROM t;
        SET VARIABLE low = (SELECT max(n) FROM v WHERE n < 10);
        CREATE TABLE high AS FROM v WHERE n = 39;
        CREATE TABLE wide AS PIVOT v ON k USING count(*) GROUP BY gap;
        SELECT $low AS low, high.n, (SELECT sum(k2) FROM wide) AS k2, (SELECT count(*) FROM v) AS total FROM high
        """))
        .orThrow();

    assertThat(lake.rows("FROM out")).containsExactly("9|39|10|40");
  }

  @Test
  void theOptimizerKnowsHowManyRowsTheFilesHold() {
    lake.append("t", "SELECT 0::BIGINT AS n");
    lake.append("t", "SELECT range AS n FROM range(776)");
    lake.append("nested", "SELECT [{'n': range}] AS items FROM range(777)");
    assertThat(lake.con().sql("EXPLAIN FROM nested").toTable(0)).contains("~777 rows");

    assertThat(lake.con().sql("EXPLAIN FROM t").toTable(0)).contains("~777 rows");
  }

  @Test
  void explainAnalyzeRunsOnTheFilesLeft() {
    fourFiles();

    assertThat(lake.con().sql("EXPLAIN ANALYZE FROM t WHERE n = 15").toTable(0))
        .containsIgnoringCase("total time")
        .contains("1 of 4 files read");
  }

  @Test
  void aOnePartitionQueryOpensNoOtherFile() throws IOException {
    lake.con()
        .sql("SELECT range % 2000 AS p, range AS n FROM range(6000)")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("p")
        .saveAsTable("t");
    List<Path> others =
        lake.contents("t").stream()
            .filter(
                path -> path.toString().endsWith(".parquet") && !path.getParent().endsWith("p=7"))
            .toList();
    assertThat(others).hasSize(1999);
    for (Path other : others) {
      Files.delete(other);
    }

    assertThat(lake.rows("SELECT sum(n) FROM t WHERE p = 7")).containsExactly("6021");
    assertThat(filesRead("FROM t WHERE p * 2 = 14")).endsWith("1 of 2000 files read");
  }

  @Test
  void allowsForBoundsThatOtherWritersCutShort() throws IOException {
    lake.append(
        "t",
        "SELECT TIMESTAMPTZ '2024-01-01 00:00:00.0009Z' AS seen, 'abc😀' AS s, unnest([1, 'nan'::DOUBLE]) AS f, 10000000000000000001::DECIMAL(38,0) AS m");
    lake.append("t", "SELECT NULL AS s");
    String bounds = "{\"seen\":\"2024-01-01T00:00:00.000Z\",\"s\":\"abc%s\",\"f\":1.0,\"m\":1e19}";
    String stats =
        Json.print(
            "{\"numRecords\":2,\"minValues\":"
                + bounds.formatted("")
                + ",\"maxValues\":"
                + bounds.formatted("\uFFFD")
                + "}");
    String written = lake.actions("t", 0, "add").get(0).get("stats").toString();
    lake.editCommit("t", 0, log -> log.replace(written, stats));
    Tealrun con = lake.connect(builder -> builder);

    for (String filter :
        List.of(
            "seen >= '2024-01-01 00:00:00.0009Z'",
            "s = 'abc😀'",
            "f > 5",
            "m > 10000000000000000000")) {
      assertThat(con.sql("SELECT count(*) FROM t WHERE " + filter).value(Long.class))
          .as(filter)
          .isPositive();
    }
    assertThat(Files.readString(lake.commitFile("t", 0))).contains("1e19");
  }

  @Test
  void theClockStandsStillWithinAStatementOnly() {
    lake.run(
            lake.task(
                "t",
                Mode.APPEND,
                "SET VARIABLE earlier = now(); SELECT $earlier < now() AS moved, current_date = now()::DATE AS agrees, localtime IS NOT NULL AS known"))
        .orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("true|true|true");
  }
}
