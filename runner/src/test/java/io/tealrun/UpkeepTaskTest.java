package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpkeepTaskTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void twoFiles(String... tables) {
    for (String table : tables) {
      lake.append(table, "SELECT 1 AS x");
      lake.append(table, "SELECT 2 AS x");
    }
  }

  private Pipeline load(String text) throws IOException {
    return PipelineFile.load(Files.writeString(lake.folder().resolve("p.yaml"), text)).pipeline();
  }

  private long parquetFiles(String table) throws IOException {
    return lake.contents(table).stream()
        .filter(file -> file.toString().endsWith(".parquet"))
        .count();
  }

  @ParameterizedTest
  @ValueSource(strings = {"each_task", "at_end"})
  void takesTheTablesThatThereAreByThen(String publish) throws IOException {
    twoFiles("gold.a");
    lake.con().sql("CREATE VIEW gold.v AS FROM gold.a");
    Pipeline pipeline =
        load(
            """
        publish: %s
        tasks:
          - {sql: b, mode: append, query: SELECT $n AS x, for_each: {n: 1..2}}
          - {optimize: "*"}
          - {vacuum: "*", retain_hours: 0, allow_short_retention: true}
        """
                .formatted(publish));

    lake.con().run(pipeline, RunOptions.DEFAULTS.dryRun()).orThrow();
    assertThat(lake.con().history("gold.a")).hasSize(2);
    RunResult result = lake.con().run(pipeline);

    result.orThrow();
    assertThat(result.tasks().get(2).reason())
        .contains(
            publish.equals("at_end")
                ? "it optimizes once the run is published"
                : "it rewrote 4 files as 2 in 2 tables");
    assertThat(parquetFiles("b") + parquetFiles("../gold/a")).isEqualTo(2);
    assertThat(lake.rows("FROM b UNION ALL FROM gold.v ORDER BY x"))
        .containsExactly("1", "1", "2", "2");
  }

  @Test
  void aFailureStopsNoOtherTableAndTheRunResumes() throws IOException {
    twoFiles("b", "gold.other");
    lake.append("a", "SELECT 1 AS y");
    lake.append("c", "SELECT 1 AS y");
    Pipeline pipeline =
        load(
            "tasks:\n- {sql: b, mode: append, query: SELECT 3 AS x}\n- {optimize: dbo.*, sort_by: [x]}");

    assertThat(lake.con().run(pipeline).failure().orElseThrow().error().orElseThrow())
        .hasMessageContainingAll(
            "2 tables failed", "3 files as 1 in 1 table", "dbo.a: ", "dbo.c: ");
    lake.con().sql("DROP TABLE a; DROP TABLE c");
    lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();

    assertThat(lake.rows("FROM b ORDER BY x")).containsExactly("1", "2", "3");
    assertThat(lake.con().history("gold.other")).hasSize(2);
  }

  @Test
  void aWildcardLeavesLinkedTablesAndSchemasAlone() throws IOException {
    twoFiles("own", "a", "gold.b");
    for (Path folder : List.of(lake.tableFolder("a"), lake.tableFolder("../gold").normalize())) {
      Files.createSymbolicLink(
          folder, Files.move(folder, lake.folder().resolve("theirs_" + folder.getFileName())));
    }

    assertThat(lake.run(Task.optimize("*")).tasks().get(0).reason())
        .contains(
            "it rewrote 2 files as 1 in 1 table, and left out links and shortcuts: dbo.a, gold.b");
    assertThat(lake.con().history("a")).hasSize(2);
    assertThat(lake.con().history("gold.b")).hasSize(2);
  }

  @Test
  void aPlanChecksANamedTable() {
    twoFiles("a");
    Plan plan =
        lake.con()
            .plan(
                Pipeline.of(
                    List.of(
                        Task.optimize("a", List.of("x")),
                        Task.vacuum("a", VacuumOptions.defaults().retain(Duration.ofHours(200))),
                        Task.optimize("a", List.of("nope")),
                        Task.vacuum("absent"),
                        Task.vacuum("*"),
                        Task.sql("b", Mode.APPEND).query("SELECT nope FROM a"))));

    assertThat(plan.tasks())
        .extracting(PlannedTask::name)
        .containsExactly("optimize", "vacuum", "optimize__2", "vacuum__2", "vacuum__3", "b");
    assertThat(plan.tasks())
        .extracting(task -> task.findings().stream().map(Finding::kind).toList())
        .containsExactly(
            List.of(),
            List.of(),
            List.of(Finding.Kind.ERROR),
            List.of(Finding.Kind.ERROR),
            List.of(Finding.Kind.UNCHECKED),
            List.of(Finding.Kind.ERROR));
  }

  @Test
  void refusesToEraseAllHistoryAndToPassOverAMistypedName() {
    twoFiles("a");

    assertThatThrownBy(() -> load("tasks: [{vacuum: dbo.*, erase_history: true}]"))
        .hasMessageContaining("p.yaml:1: History cannot be erased");
    assertThatThrownBy(() -> lake.run(Task.vacuum("a*"))).hasMessageContaining("names no tables");
    assertThat(lake.run(Task.vacuum("glod.*")).succeeded()).isFalse();
    assertThat(lake.run(Task.optimize("b")).succeeded()).isFalse();
    lake.run(Task.vacuum("a", VacuumOptions.defaults().eraseHistory())).orThrow();
    assertThat(lake.rows("FROM a ORDER BY x")).containsExactly("1", "2");
  }
}
