package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UpkeepStatementsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void writeTwoVersions() {
    lake.con().sql("CREATE TABLE t AS SELECT range AS n FROM range(3); INSERT INTO t VALUES (7)");
  }

  @Test
  void historyIsAQueryThatAReadOnlyConnectionAllows() {
    lake.con().sql("UPDATE t SET n = 8 WHERE n = 7; DELETE FROM t WHERE n < 2");
    Tealrun readOnly = lake.connect(TealrunBuilder::readOnly);

    assertThat(
            lake.rows(
                "SELECT version, operation, rows_inserted, rows_updated, rows_deleted FROM (DESCRIBE HISTORY dbo.t LIMIT 3)"))
        .containsExactly("3|DELETE|0|0|2", "2|UPDATE|0|1|0", "1|WRITE|1|0|0");
    assertThat(readOnly.sql("desc history t limit ?", 1).toTable(10))
        .contains("DELETE")
        .doesNotContain("UPDATE");
    assertThat(
            readOnly
                .sql("SELECT timestamp FROM (DESCRIBE HISTORY t) WHERE version = 3")
                .list(Instant.class))
        .containsExactly(readOnly.history("t").get(0).time());
    assertThatThrownBy(() -> readOnly.sql("DESCRIBE HISTORY tt").toTable(1))
        .isInstanceOf(TableNotFoundException.class)
        .hasMessageContaining("SQL:1");
    for (String statement :
        List.of("OPTIMIZE t", "VACUUM t", "VACUUM t ERASE HISTORY", "RESTORE t VERSION AS OF 0")) {
      assertThatThrownBy(() -> readOnly.sql(statement)).hasMessageContaining("read-only");
    }
  }

  @Test
  void eachReturnsWhatItDid() {
    assertThat(row("OPTIMIZE t")).containsExactly(2L, 2L, 1L);
    assertThat(row("RESTORE TABLE t TO VERSION AS OF ?", 0)).containsExactly(3L, 0L, 1L, 1L);
    assertThat(row("RESTORE t TIMESTAMP AS OF ?", lake.con().history("t").get(2).time()))
        .containsExactly(4L, 1L, 0L, 1L);
    assertThat(row("VACUUM t")).containsExactly(0L, 0L);
    assertThatThrownBy(() -> row("VACUUM t RETAIN 0.5 HOURS"))
        .hasMessageContaining("ALLOW SHORT RETENTION");
    assertThat(
            lake.con()
                .sql("VACUUM t RETAIN 0 HOURS ALLOW SHORT RETENTION DRY RUN")
                .list(String.class))
        .containsExactly(lake.actions("t", 2, "add").get(0).get("path").asText());
    assertThat(row("VACUUM t RETAIN 0 HOURS ALLOW SHORT RETENTION").get(0)).isEqualTo(1L);
  }

  @Test
  void mistakesAreRefusedBeforeAnythingRuns() {
    lake.con().sql("CREATE TEMP TABLE own AS SELECT 1 AS n");
    Map.of(
            "VACUUM t LITE",
            "LITE is not understood",
            "VACUUM t RETAIN 1 DAYS",
            "DAYS",
            "VACUUM t ERASE HISTORY DRY RUN",
            "DRY",
            "RESTORE t",
            "ends too soon",
            "OPTIMIZE",
            "ends too soon",
            "RESTORE t VERSION AS OF (SELECT 1)",
            "no subquery",
            "OPTIMIZE own",
            "needs a lakehouse table",
            "EXPLAIN OPTIMIZE t",
            "cannot be explained")
        .forEach(
            (statement, message) ->
                assertThatThrownBy(() -> lake.con().sql("DELETE FROM t;\n" + statement))
                    .hasMessageContainingAll("SQL:2", message));
    assertThatThrownBy(() -> row("RESTORE t VERSION AS OF 0.5")).hasMessageContaining("whole");
    assertThatThrownBy(() -> row("VACUUM tt")).isInstanceOf(TableNotFoundException.class);
    assertThat(lake.run(lake.task("u", Mode.OVERWRITE, "OPTIMIZE t; FROM t")).toString())
        .contains("in a script");
    assertThat(lake.con().history("t")).hasSize(2);
  }

  @Test
  void duckdbsOwnStatementsStillWork() {
    lake.con()
        .sql("CREATE TABLE history AS SELECT 1 AS event; CREATE TEMP TABLE own AS SELECT 1 AS n");
    lake.con().sql("VACUUM; VACUUM own; VACUUM ANALYZE; VACUUM ANALYZE own(n); VACUUM own(n)");
    lake.con()
        .sql("ATTACH '" + lake.folder() + "/db.duckdb'; CREATE TABLE db.x (n INT); VACUUM db.x");

    assertThat(lake.columns("history")).containsExactly("event INTEGER");
    assertThat(lake.con().sql("DESCRIBE history").toTable(5)).contains("event");
    assertThat(lake.rows("SELECT version FROM (DESCRIBE HISTORY history)")).containsExactly("0");
  }

  @Test
  void aScriptOfThemIsPlannedAndOrdered() throws IOException {
    String script =
"""
CREATE OR REPLACE TABLE t AS SELECT 'x' AS other;
RESTORE t TO VERSION AS OF 1;
OPTIMIZE t SORT BY (n);
VACUUM t;
CREATE TABLE u AS SELECT version FROM (DESCRIBE HISTORY t LIMIT 1);
DESCRIBE HISTORY u;
""";
    Pipeline pipeline = pipeline(script);

    List<PlannedTask> tasks = lake.con().plan(pipeline).tasks();
    assertThat(tasks).flatExtracting(PlannedTask::findings).isEmpty();
    assertThat(tasks.subList(1, 6))
        .flatExtracting(PlannedTask::after)
        .containsExactly(0, 1, 2, 3, 4);
    assertThat(Lineage.of(script).statements())
        .extracting(Lineage.Entry::unknown)
        .containsOnly(Optional.empty());
    assertThat(lake.con().run(pipeline).succeeded()).isTrue();
    assertThat(lake.rows("FROM u")).containsExactly("4");
    assertThat(lake.con().plan(pipeline("OPTIMIZE t SORT BY (m); VACUUM absent")).tasks())
        .flatExtracting(PlannedTask::findings)
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.ERROR, Finding.Kind.ERROR);
  }

  @Test
  void aResumedRunRepeatsNoneOfThem() throws IOException {
    Pipeline pipeline =
        pipeline(
            "DELETE FROM t; RESTORE t VERSION AS OF 1; INSERT INTO t VALUES (9); OPTIMIZE t; VACUUM t RETAIN 0 HOURS ALLOW SHORT RETENTION; CREATE TABLE u AS FROM late");
    assertThat(lake.con().run(pipeline).succeeded()).isFalse();
    lake.con().sql("CREATE TABLE late AS SELECT 1 AS n");

    assertThat(lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).succeeded()).isTrue();
    assertThat(lake.con().history("t")).hasSize(7);
    assertThat(lake.rows("SELECT sum(n) FROM t")).containsExactly("19");
  }

  @Test
  void aRunIsNotResumedOverAnErasedHistory() throws IOException {
    Pipeline pipeline = pipeline("CREATE TABLE u AS FROM late; INSERT INTO t VALUES (9)");
    assertThat(lake.con().run(pipeline).succeeded()).isFalse();
    lake.con().sql("VACUUM t ERASE HISTORY");

    assertThatThrownBy(() -> lake.con().run(pipeline, RunOptions.DEFAULTS.resume()))
        .hasMessageContaining("has been erased");
  }

  private Pipeline pipeline(String script) throws IOException {
    return Pipeline.of(
            List.of(Task.script(Files.writeString(lake.folder().resolve("s.sql"), script))))
        .named("upkeep");
  }

  private List<Object> row(String statement, Object... args) {
    try (Rows rows = lake.con().sql(statement, args).rows()) {
      assertThat(rows.next()).isTrue();
      return IntStream.range(0, rows.columns().size()).mapToObj(rows::get).toList();
    }
  }
}
