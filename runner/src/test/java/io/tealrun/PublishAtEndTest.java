package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PublishAtEndTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private static SqlTask sql(String name, Mode mode, String query) {
    return Task.sql(name, mode).query(query);
  }

  private static Pipeline atEnd(Task... tasks) {
    return Pipeline.of(List.of(tasks)).named("p").publish(Publish.AT_END);
  }

  @Test
  void tasksReadEachOtherWhileOthersSeeNothing() {
    lake.overwrite("a", "SELECT 1 AS x");
    List<String> seen = new ArrayList<>();
    RunResult result =
        lake.con()
            .run(
                atEnd(
                    sql("a", Mode.APPEND, "SELECT 2 AS x"),
                    sql("gold.b", Mode.OVERWRITE, "SELECT sum(x)::INT AS total FROM a"),
                    sql("gold.v", Mode.VIEW, "FROM gold.b"),
                    sql("c", Mode.OVERWRITE, "FROM gold.v"),
                    Task.java(
                        "look",
                        task -> {
                          seen.addAll(lake.rows("FROM a"));
                          lake.con().tables().forEach(table -> seen.add(table.name()));
                          seen.addAll(
                              task.sql("SELECT name FROM (SHOW TABLES FROM gold) ORDER BY 1")
                                  .list(String.class));
                          return Outcome.success();
                        })));

    result.orThrow();
    assertThat(seen).containsExactly("1", "a", "b", "v");
    assertThat(lake.rows("FROM c UNION ALL FROM gold.v")).containsExactly("3", "3");
    assertThat(lake.con().history("a").get(0).run()).contains(result.runId());
  }

  @Test
  void aFailedRunLeavesEveryFolderAsItWas() throws IOException {
    lake.overwrite("a", "SELECT 1 AS x");
    List<Path> before = lake.contents("a");
    RunResult result =
        lake.con()
            .run(
                atEnd(
                    sql("a", Mode.MERGE, "SELECT 2 AS x").key("x"),
                    sql("b", Mode.OVERWRITE, "FROM a"),
                    sql("gold.v", Mode.VIEW, "FROM b"),
                    sql("c", Mode.OVERWRITE, "FROM b").check(Check.minRows(3))));

    assertThat(result.failure().orElseThrow().name()).isEqualTo("c");
    assertThat(result.tasks().get(0).version()).isEmpty();
    assertThat(result.tasks().get(0).reason()).contains("it was not published");
    assertThat(lake.contents("a")).isEqualTo(before);
    assertThat(lake.tableFolder("b")).doesNotExist();
    assertThat(lake.con().tables()).extracting(TableSummary::name).containsExactly("a");
  }

  @Test
  void aDryRunNeedsNoRightToWrite() throws IOException {
    lake.overwrite("a", "SELECT 1 AS x, 'old' AS y");
    List<Path> before = everything();
    lake.connect(builder -> builder.readOnly())
        .run(
            atEnd(
                sql("a", Mode.MERGE, "SELECT range::INT AS x, 'new' AS y FROM range(3)").key("x"),
                sql("b", Mode.OVERWRITE, "FROM a WHERE y = 'new'")
                    .partitionBy("x")
                    .check(Check.minRows(3)),
                sql("gold.v", Mode.VIEW, "FROM b").check(Check.minRows(3))),
            RunOptions.DEFAULTS.dryRun())
        .orThrow();

    assertThat(everything()).isEqualTo(before);
  }

  private List<Path> everything() throws IOException {
    try (Stream<Path> tree = Files.walk(lake.folder())) {
      return tree.sorted().toList();
    }
  }

  @Test
  void commitsThatDoNotMatterComeFirst() {
    lake.overwrite("a", "SELECT 1 AS x");
    RunResult result =
        lake.con()
            .run(
                atEnd(
                    sql("a__1", Mode.APPEND, "SELECT 2 AS x").batchId("b"),
                    sql("a__2", Mode.REPLACE_WHERE, "SELECT 3 AS x").where("x BETWEEN 2 AND 3"),
                    lake.rival("INSERT INTO a VALUES (100)")))
            .orThrow();

    assertThat(lake.rows("FROM a ORDER BY 1")).containsExactly("1", "3", "100");
    assertThat(result.tasks().get(1).version()).hasValue(3);
    assertThat(
            lake.run(sql("a__1", Mode.APPEND, "SELECT 2 AS x").batchId("b"))
                .tasks()
                .get(0)
                .reason())
        .contains("the batch was loaded at version 2");
  }

  @Test
  void loadedFilesAreKnownAfterOtherCommitsCameFirst() throws IOException {
    lake.overwrite("a", "SELECT 1::BIGINT AS x");
    Path file = Files.writeString(lake.folder().resolve("in.csv"), "x\n2\n");
    Task load = sql("a", Mode.APPEND, "FROM read_csv($new_files)").newFiles(file.toString());
    lake.con().run(atEnd(load, lake.rival("INSERT INTO a VALUES (100)"))).orThrow();
    lake.con().run(atEnd(load)).orThrow();

    assertThat(lake.rows("FROM a ORDER BY 1")).containsExactly("1", "2", "100");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      MERGE     | INSERT INTO a VALUES (2)
      OVERWRITE | INSERT INTO a VALUES (100)
      APPEND    | ALTER TABLE a ADD COLUMN y INT
      APPEND    | DROP TABLE a
      APPEND    | CREATE TABLE first AS SELECT 5 AS x
      APPEND    | CREATE VIEW dbo.first AS SELECT 5 AS x
      APPEND    | CREATE VIEW gold.v AS SELECT 5 AS x
      """)
  void aChangeThatMattersStopsAllPublishing(Mode mode, String change) {
    lake.overwrite("a", "SELECT 1 AS x");
    lake.overwrite("other", "SELECT 1 AS x");
    SqlTask write = sql("a", mode, "SELECT 2 AS x");
    RunResult result =
        lake.con()
            .run(
                atEnd(
                    sql("other", Mode.APPEND, "SELECT 1 AS x"),
                    sql("first", Mode.OVERWRITE, "SELECT 1 AS x"),
                    mode == Mode.MERGE ? write.key("x") : write,
                    sql("gold.v", Mode.VIEW, "SELECT 1 AS x"),
                    lake.rival(change)));

    assertThat(result.failure().orElseThrow().error().orElseThrow())
        .hasMessageEndingWith("Nothing was published.");
    assertThat(lake.con().history("other")).hasSize(1);
  }

  @Test
  void manyCommitsToOneTableCrossACheckpoint() {
    lake.overwrite("a", "SELECT 0 AS x");
    lake.append("a", "SELECT 0 AS x");
    List<Task> tasks = new ArrayList<>();
    IntStream.rangeClosed(1, 25)
        .forEach(
            i ->
                tasks.add(
                    sql("a__" + i, Mode.APPEND, "SELECT max(x) + 1 AS x FROM a WHERE x < 99")));
    tasks.add(lake.rival("INSERT INTO a VALUES (100)"));
    lake.con().run(atEnd(tasks.toArray(Task[]::new))).orThrow();

    assertThat(
            lake.connect(builder -> builder).sql("SELECT sum(x)::INT FROM a").value(Integer.class))
        .isEqualTo(100 + 25 * 13);
  }

  @Test
  void aDropIsRefusedBeforeAnythingRuns() throws IOException {
    lake.overwrite("a", "SELECT 1 AS x");
    Path script = Files.writeString(lake.folder().resolve("s.sql"), "DROP TABLE a");

    assertThatThrownBy(() -> lake.con().run(atEnd(Task.script(script))))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("s.sql:1");
  }
}
