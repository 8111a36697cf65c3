package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Running a task again repeats no rows and loses none, and a pipeline that would is told. */
class RepeatedRunsTest {
  private static final RunOptions CHANGED = RunOptions.DEFAULTS.changedOnly();

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void changedOnlySkipsTwoAppendsToOneTable() {
    Pipeline pipeline =
        Pipeline.of(
            List.of(
                lake.task("t__a", Mode.APPEND, "SELECT 1 AS n"),
                lake.task("t__b", Mode.APPEND, "SELECT 2 AS n")));
    lake.con().run(pipeline, CHANGED).orThrow();
    lake.con().run(pipeline, CHANGED).orThrow();
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "2");

    lake.overwrite("t", "SELECT 0 AS n");
    lake.con().run(pipeline, CHANGED).orThrow();
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("0", "1", "2");

    lake.con().restore("t", 3);
    lake.con().run(pipeline, CHANGED).orThrow();
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("0", "1", "2");
  }

  @Test
  void changedOnlySkipsTwoAppendsOfOneName() {
    SqlTask sales = lake.task("sales", Mode.APPEND, "SELECT $n AS n");
    Pipeline pipeline = Pipeline.of(List.of(sales.param("n", 1), sales.param("n", 2)));

    lake.con().run(pipeline, CHANGED).orThrow();
    lake.con().run(pipeline, CHANGED).orThrow();

    assertThat(lake.rows("FROM sales ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void anAppendIsComparedWithItsOwnLastCommit() {
    SqlTask state = lake.task("states", Mode.APPEND, "SELECT $n AS n");
    for (int n : List.of(1, 2, 1)) {
      lake.con().run(Pipeline.of(List.of(state.param("n", n))).named("x"), CHANGED).orThrow();
      lake.con().run(Pipeline.of(List.of(state.param("n", 9))).named("y"), CHANGED).orThrow();
    }

    assertThat(lake.rows("FROM states ORDER BY n")).containsExactly("1", "1", "2", "9");
  }

  @Test
  void oneBatchIdForTheFilesOfTwoFoldersIsInvalid() throws IOException {
    lake.task("sales", Mode.APPEND, "FROM 'in.csv'");
    List<Task> children = new ArrayList<>();
    for (String region : List.of("north", "south")) {
      Path folder = Files.createDirectory(lake.folder().resolve(region));
      Files.writeString(folder.resolve("in.csv"), "region\n" + region);
      children.add(
          Task.pipeline(
              Files.writeString(
                  folder.resolve("load.yaml"),
                  "workspace: ..\nlakehouse: test\nsql_folder: ../sql\ntasks:\n- {sql: sales, mode: append, batch_id: d1}")));
    }

    assertThatThrownBy(() -> lake.con().run(children)).hasMessageContaining("one batch id");
  }

  @Test
  void optimizingAnInputIsNoChange() {
    lake.append("source", "SELECT 1 AS n");
    lake.append("source", "SELECT 2 AS n");
    Pipeline pipeline = Pipeline.of(List.of(lake.task("t", Mode.APPEND, "FROM source")));
    lake.con().run(pipeline, CHANGED).orThrow();
    assertThat(lake.con().optimize("source").version()).isEqualTo(2);

    lake.con().run(pipeline, CHANGED).orThrow();

    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE OR REPLACE TABLE t AS SELECT n, 'x' AS added FROM t",
        "CREATE TEMP TABLE kept AS FROM t; CREATE OR REPLACE TABLE t AS FROM kept"
      })
  void aBatchStaysLoadedWhenItsTableIsRebuiltFromItself(String rebuild) {
    loadBatch();
    lake.con().sql(rebuild);

    assertThat(loadBatch().committed()).isFalse();
  }

  @Test
  void aBatchStaysLoadedWhenItsTableIsRebuiltFromItsOwnFiles() {
    loadBatch();
    lake.overwrite("t", "FROM '" + lake.tableFolder("t") + "/*.parquet'");

    assertThat(loadBatch().committed()).isFalse();
  }

  @Test
  void aBatchStaysLoadedWhenItsTableIsRebuiltFromAViewOfItsOwnFiles() {
    loadBatch();
    lake.con().sql("CREATE VIEW own AS FROM '" + lake.tableFolder("t") + "/*.parquet'");
    lake.overwrite("t", "FROM own");

    assertThat(loadBatch().committed()).isFalse();
  }

  @Test
  void aBatchStaysLoadedWhenAnotherEngineOverwritesAnotherPartition() throws IOException {
    loadBatch();
    lake.append("t", "SELECT 2 AS n");
    lake.editCommit(
        "t",
        1,
        commit -> commit.replace("\"Append\"", "\"Overwrite\"").replace("tealrun", "Spark"));

    Tealrun later = lake.connect(builder -> builder);
    assertThat(batch(later).saveAsTable("t").committed()).isFalse();
  }

  @Test
  void oneBatchIdForDifferentRowsIsInvalid() throws IOException {
    lake.task("sales", Mode.APPEND, "SELECT '$region' AS region");
    Path child =
        Files.writeString(
            lake.folder().resolve("child.yaml"),
            "workspace: .\nlakehouse: test\nsql_folder: sql\ntasks:\n- {sql: sales, mode: append, batch_id: d-1}");
    PipelineTask north = Task.pipeline(child).param("region", "north");

    assertThatThrownBy(() -> lake.run(north, Task.pipeline(child).param("region", "south")))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("one batch id");
    lake.run(north, north).orThrow();
    assertThat(lake.rows("FROM sales")).containsExactly("north");
  }

  @Test
  void planAndRunWarnOfTwoOverwritesOfOneTable() {
    List<String> warnings = new ArrayList<>();
    var listener =
        new RunListener() {
          @Override
          public void warning(String text) {
            warnings.add(text);
          }
        };
    Tealrun con = lake.connect(builder -> builder.listener(listener));
    Task orders = lake.task("stg__orders", Mode.OVERWRITE, "SELECT 1 AS n");
    Task customers = lake.task("stg__customers", Mode.OVERWRITE, "SELECT 2 AS n");

    con.run(List.of(orders, customers)).orThrow();

    assertThat(warnings).singleElement().asString().contains("stg__orders", "stg__customers");
    assertThat(planWarnings(orders, customers)).isEqualTo(warnings);
    assertThat(planWarnings(orders, lake.task("stg__clean", Mode.OVERWRITE, "FROM stg"))).isEmpty();
  }

  @Test
  void planWarnsOfATaskBeforeTheOneThatWritesItsInput() {
    lake.append("a", "SELECT 1 AS n");
    Task report = lake.task("report", Mode.OVERWRITE, "FROM a");

    assertThat(planWarnings(report, lake.task("a", Mode.OVERWRITE, "SELECT 2 AS n")))
        .singleElement()
        .asString()
        .contains("reads dbo.a before a writes it");
    assertThat(planWarnings(report, lake.task("a", Mode.APPEND, "FROM report"))).isEmpty();
  }

  private List<String> planWarnings(Task... tasks) {
    return lake.con().plan(Pipeline.of(List.of(tasks))).tasks().stream()
        .flatMap(task -> task.findings().stream())
        .filter(finding -> finding.kind() == Finding.Kind.WARNING)
        .map(Finding::message)
        .toList();
  }

  private WriteResult loadBatch() {
    return batch(lake.con()).saveAsTable("t");
  }

  private static ResultWriter batch(Tealrun con) {
    return con.sql("SELECT 1 AS n").write().mode(Mode.APPEND).batchId("b1");
  }
}
