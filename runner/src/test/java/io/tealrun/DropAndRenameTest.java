package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DROP TABLE, UNDROP TABLE and RENAME TO, alone and in scripts. */
class DropAndRenameTest {
  private static final String SWAP = "DROP TABLE t; ALTER TABLE t_new RENAME TO t;";

  @RegisterExtension final TestLake lake = new TestLake();

  private Result sql(String sql) {
    return lake.con().sql(sql);
  }

  private Pipeline script(String text) throws IOException {
    return PipelineFile.load(Files.writeString(lake.folder().resolve("s.sql"), text), Map.of())
        .pipeline();
  }

  private List<String> dropped() {
    return sql("SHOW TABLES DROPPED").maps().stream().map(row -> "" + row.get("name")).toList();
  }

  private RunResult resume(Pipeline script) {
    return lake.connect(builder -> builder).run(script, RunOptions.DEFAULTS.resume());
  }

  @Test
  void dropsComeBackNewestFirstWithTheirHistory() {
    sql("CREATE TABLE t AS SELECT 1 AS n; INSERT INTO t VALUES (2); DROP TABLE t");
    sql("CREATE TABLE t AS SELECT 'new' AS word; DROP TABLE IF EXISTS T; DROP TABLE IF EXISTS t");
    assertThat(lake.con().tables()).isEmpty();
    assertThat(dropped()).containsExactly("t", "t");
    assertThat(sql("SHOW TABLES DROPPED IN other").maps()).isEmpty();

    sql("UNDROP TABLE t");
    assertThatThrownBy(() -> sql("UNDROP TABLE t")).hasMessageContaining("dbo.t exists");
    sql("ALTER TABLE t RENAME TO other.u; ALTER TABLE other.u RENAME TO v; UNDROP TABLE dbo.t");

    assertThat(lake.rows("FROM other.v")).containsExactly("new");
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("1", "2");
    assertThat(lake.rows("FROM t AT (VERSION => 0)")).containsExactly("1");
    assertThat(lake.actions("t", 2, "protocol")).isEmpty();
    assertThat(dropped()).isEmpty();
  }

  @Test
  void wildcardsPassOverDroppedTables() throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS n; DROP TABLE t");
    Path files = Files.createDirectories(lake.folder().resolve("test.Lakehouse/Files"));
    sql("COPY (SELECT 2 AS n) TO '" + files + "/own.parquet'");

    assertThat(lake.rows("FROM read_parquet('" + files + "/**/*.parquet')")).containsExactly("2");
    assertThat(lake.rows("FROM '" + files + "/**/*.parquet'")).containsExactly("2");
  }

  @Test
  void refusalsChangeNothing() throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE u AS SELECT 2 AS n");
    Files.createSymbolicLink(lake.tableFolder("link"), lake.tableFolder("u"));
    Files.writeString(Files.createDirectory(lake.tableFolder("raw")).resolve("a.csv"), "n");
    lake.editCommit(
        "u",
        0,
        text -> text.replace("\"path\":\"", "\"path\":\"file:" + lake.tableFolder("u") + "/"));
    Map<String, String> refusals =
        Map.of(
            "DROP TABLE missing", "does not exist",
            "ALTER TABLE missing RENAME TO v", "does not exist",
            "UNDROP TABLE v", "no dropped table",
            "DROP TABLE t, u", "one name",
            "DROP TABLE t PURGE", "nothing after it",
            "ALTER TABLE t RENAME TO U", "dbo.u exists",
            "ALTER TABLE t RENAME TO raw", "holds files",
            "ALTER TABLE t RENAME TO \"a/b\"", "no name for a table",
            "ALTER TABLE u RENAME TO v", "includes the table's folder",
            "DROP TABLE link", "symbolic link");

    refusals.forEach(
        (sql, why) -> assertThatThrownBy(() -> sql(sql), sql).hasMessageContaining(why));
    Tealrun reader = lake.connect(TealrunBuilder::readOnly);
    for (String sql : List.of("DROP TABLE t", "ALTER TABLE t RENAME TO v", "UNDROP TABLE v")) {
      assertThatThrownBy(() -> reader.sql(sql), sql).hasMessageContaining("read-only");
    }
    reader.sql("DROP TABLE IF EXISTS x; ALTER TABLE IF EXISTS x RENAME TO y");
    assertThat(lake.con().tables()).hasSize(3).allMatch(table -> table.version().getAsLong() == 0);
  }

  @Test
  void aTemporaryTableOfTheSameNameIsTheOneThatGoes() {
    sql("CREATE TEMP TABLE t AS SELECT 0 AS n");
    lake.connect(builder -> builder).sql("CREATE TABLE t AS SELECT 1 AS n");

    sql("ALTER TABLE t RENAME TO x; DROP TABLE x");

    assertThat(lake.rows("FROM t")).containsExactly("1");
    assertThat(dropped()).isEmpty();
  }

  @Test
  void otherConnectionsFollowANameToAnotherSpelling() throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS n");
    Files.move(lake.tableFolder("t"), lake.tableFolder("Sales"));
    assertThat(lake.rows("FROM sales")).containsExactly("1");
    Tealrun other = lake.connect(builder -> builder);

    other.sql("DROP TABLE sales");
    other.sql("CREATE TABLE sales AS SELECT 2 AS n");
    assertThat(lake.rows("FROM sales")).containsExactly("2");
    other.sql("ALTER TABLE sales RENAME TO t; UNDROP TABLE sales");
    assertThat(other.sql("SHOW TABLES").list(String.class)).containsExactly("Sales", "t");
  }

  @Test
  void aValueFromATableThatARivalReplacedIsStale() {
    sql("CREATE TABLE t AS SELECT 1 AS n; SET VARIABLE top = (SELECT max(n) FROM t)");
    sql("CREATE TABLE t_new AS SELECT 2 AS n;" + SWAP + "INSERT INTO t SELECT getvariable('top')");
    sql("CREATE TABLE u AS SELECT 1 AS n; SET VARIABLE top = (SELECT max(n) FROM u)");
    Tealrun rival = lake.connect(builder -> builder);
    rival.sql("DROP TABLE u");
    rival.sql("CREATE TABLE u AS SELECT 5 AS n");

    assertThatThrownBy(() -> sql("INSERT INTO u SELECT getvariable('top')"))
        .isInstanceOf(ConcurrentWriteException.class);
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aSwapIsPlannedAndRunsAgain() throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS n");
    Pipeline script =
        script(
            "CREATE TABLE t_new AS SELECT n + 1 AS n, 'x' AS extra FROM t;"
                + SWAP
                + "CREATE OR REPLACE TABLE report AS SELECT n, extra FROM t");
    assertThat(findings(script)).isEmpty();

    for (int run = 0; run < 2; run++) {
      assertThat(
              lake.con()
                  .run(script, RunOptions.DEFAULTS.parallel(4).changedOnly())
                  .orThrow()
                  .tasks())
          .extracting(TaskResult::name)
          .containsExactly("t_new", "drop t", "alter t_new", "report");
    }

    assertThat(lake.rows("FROM report")).containsExactly("3|x");
    assertThat(findings(script("SHOW TABLES DROPPED")))
        .noneMatch(finding -> finding.startsWith("ERROR"));
    assertThat(findings(script("DROP TABLE t; FROM t")))
        .singleElement()
        .asString()
        .contains("ERROR", "does not exist");
    assertThat(findings(script("ALTER TABLE t RENAME TO report")))
        .singleElement()
        .asString()
        .contains("exists by then");
    assertThat(
            findings(
                script(
                    "ALTER TABLE t RENAME TO u; CREATE TABLE t AS SELECT 1 AS m; DROP TABLE t; UNDROP TABLE t; SELECT m, extra FROM t, u")))
        .isEmpty();
  }

  private List<String> findings(Pipeline script) {
    return lake.con().plan(script).tasks().stream()
        .flatMap(task -> task.findings().stream())
        .map(finding -> finding.kind() + " " + finding.message())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  void aSwapResumesFromAnyStatement(int stop) throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS n");
    List<String> statements =
        List.of(
            "INSERT INTO t VALUES (2);",
            "CREATE TABLE t_new AS SELECT n * 10 AS n FROM t;",
            "DROP TABLE t;",
            "ALTER TABLE t_new RENAME TO t;",
            "INSERT INTO t VALUES (3);");
    Pipeline script =
        script(
            String.join("", statements.subList(0, stop))
                + "FROM 'gate.csv';"
                + String.join("", statements.subList(stop, 5)));
    assertThat(lake.con().run(script).succeeded()).isFalse();
    Files.writeString(lake.folder().resolve("gate.csv"), "n\n1\n");
    if (stop == 3 || stop == 4) {
      forgetLastEvents();
    }

    resume(script).orThrow();

    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("10", "20", "3");
    assertThat(dropped()).containsExactly("t");
  }

  /** As if the process had been killed between a move and the record of its end. */
  private void forgetLastEvents() throws IOException {
    try (Stream<Path> log =
        Files.walk(lake.folder().resolve("test.Lakehouse/Files/.tealrun/runs"))) {
      List<Path> parts = log.sorted(Comparator.reverseOrder()).toList();
      assertThat(parts.get(0)).content().contains("\"failed\"");
      Files.delete(parts.get(0));
      Path last = parts.get(1);
      assertThat(last).content().contains("\"done\"").doesNotContain("moving");
      Files.delete(last);
    }
  }

  @Test
  void aRunIsNotResumedOnOtherTablesThanItLeft() throws IOException {
    sql("CREATE TABLE t AS SELECT 1 AS n");
    Pipeline undone = script("DROP TABLE t; FROM 'gate.csv'");
    assertThat(lake.con().run(undone).succeeded()).isFalse();
    sql("UNDROP TABLE t");
    assertThatThrownBy(() -> resume(undone)).hasMessageContaining("brought back since task drop t");

    Pipeline reading =
        script(
            "CREATE TEMP TABLE x AS FROM t; CREATE TABLE t_new AS SELECT 2 AS n;"
                + SWAP
                + "FROM 'gate.csv'; INSERT INTO t FROM x");
    assertThat(lake.con().run(reading).succeeded()).isFalse();
    assertThatThrownBy(() -> resume(reading)).hasMessageContaining("read dbo.t, which task drop t");
  }

  @Test
  void aViewIsNeitherMovedNorHiddenInARunOrAPlan() throws IOException {
    sql("CREATE TABLE v AS SELECT 1 AS n; DROP TABLE v; CREATE TABLE t AS SELECT 2 AS n");
    sql("CREATE VIEW dbo.v AS SELECT 3 AS n");

    for (String move :
        List.of(
            "DROP TABLE IF EXISTS v",
            "ALTER TABLE IF EXISTS v RENAME TO u",
            "ALTER TABLE t RENAME TO v",
            "UNDROP TABLE v")) {
      assertThatThrownBy(() -> sql(move), move).hasMessageContaining("DROP VIEW dbo.v");
      assertThat(lake.con().plan(script(move)).toString()).as(move).contains("DROP VIEW dbo.v");
    }
    sql("ALTER TABLE IF EXISTS absent RENAME TO v");

    assertThat(lake.rows("FROM v")).containsExactly("3");
    Pipeline freed = script("DROP VIEW dbo.v; ALTER TABLE t RENAME TO v");
    assertThat(lake.con().plan(freed).toString()).doesNotContain("is a view");
    lake.con().run(freed);
    assertThat(lake.rows("FROM v")).containsExactly("2");
  }
}
