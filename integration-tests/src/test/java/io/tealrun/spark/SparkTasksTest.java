package io.tealrun.spark;

import static io.tealrun.spark.ClusterLake.onSpark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.tealrun.Check;
import io.tealrun.InvalidPipelineException;
import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.PipelineFile;
import io.tealrun.PlannedTask;
import io.tealrun.RunListener;
import io.tealrun.RunOptions;
import io.tealrun.RunResult;
import io.tealrun.SparkCluster;
import io.tealrun.SqlTask;
import io.tealrun.Task;
import io.tealrun.Tealrun;
import io.tealrun.VacuumOptions;
import io.tealrun.onelake.Item;
import io.tealrun.onelake.OneLakeServer;
import io.tealrun.onelake.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What tasks on Spark do before, or without, any work of a cluster. */
class SparkTasksTest {
  @RegisterExtension final ClusterLake lake = new ClusterLake();

  /** A Livy server whose statements do only that. */
  private static LivyServer livy(Consumer<String> statement) throws IOException {
    return new LivyServer(
        conf ->
            new ClusterSession() {
              @Override
              public void execute(String source, String sql) {
                statement.accept(sql);
              }

              @Override
              public boolean isAlive() {
                return true;
              }

              @Override
              public void close() {}
            });
  }

  private static Pipeline on(LivyServer livy, Task... tasks) {
    return Pipeline.of(List.of(tasks)).spark(SparkCluster.at(livy.url()));
  }

  private static String errorOf(RunResult result) {
    return result.failure().orElseThrow().error().orElseThrow().getMessage();
  }

  @Test
  void aTasksDigestIsWhatEarlierVersionsStored() throws IOException {
    // The run logs every digest, and fails before it needs the cluster.
    try (LivyServer livy = livy(sql -> {})) {
      lake.con.run(
          on(
              livy,
              Task.sql("f", Mode.APPEND).query("SELECT error('x')::INT AS a"),
              onSpark("s", Mode.APPEND, "SELECT 1 AS a")));
    }

    try (Stream<Path> files = Files.walk(lake.filesFolder())) {
      assertThat(files.filter(Files::isRegularFile).map(log -> contentOf(log.toFile())))
          .anyMatch(
              log -> log.contains("\"s\",\"definition\":\"8b874d3a72099ea8e2cd5d2aa71c6df3\""));
    }
  }

  @Test
  void whatCannotBeHonouredIsRefusedBeforeAnyTaskRuns() throws IOException {
    lake.con.sql("CREATE VIEW dbo.v AS SELECT 1 AS n");
    Task first = Task.sql("first", Mode.OVERWRITE).query("SELECT 1 AS n");
    Map<Task, String> refusals =
        Map.of(
            onSpark("t", Mode.VIEW, "SELECT 1 AS n"), "mode view",
            onSpark("t", Mode.APPEND, "SELECT 1 AS n").newFiles("*.csv"), "new_files",
            onSpark("t", Mode.APPEND, "SELECT 1 AS n")
                    .check(Check.notNull("n").onFailure(Check.OnFailure.QUARANTINE)),
                "quarantine",
            onSpark("t", Mode.APPEND, "SELECT * FROM v"), "stored view",
            onSpark("t", Mode.APPEND, "SELECT * FROM changes('first')"), "changes does not work",
            onSpark("t", Mode.APPEND, "SET a = 1; SELECT 1 AS n"), "one query",
            onSpark("t", Mode.APPEND, "\nSELECT '$absent' AS n"), "query of t:2 uses $absent");
    try (LivyServer livy = livy(sql -> {})) {
      refusals.forEach(
          (task, reason) ->
              assertThatThrownBy(() -> lake.con.run(on(livy, first, task)))
                  .isInstanceOf(InvalidPipelineException.class)
                  .hasMessageContaining(reason));
      Pipeline sound = on(livy, first, onSpark("t", Mode.APPEND, "SELECT 1 AS n"));
      assertThatThrownBy(() -> lake.con.run(sound, RunOptions.DEFAULTS.dryRun()))
          .hasMessageContaining("dry run");
      assertThatThrownBy(() -> lake.con.run(sound.tasks()))
          .hasMessageContaining("names no cluster");
      assertThatThrownBy(() -> lake.con.run(sound.spark(SparkCluster.fabric())))
          .hasMessageContaining("a lakehouse in Fabric");
      assertThatThrownBy(
              () ->
                  lake.con.run(
                      sound.spark(
                          SparkCluster.at(livy.url())
                              .conf("spark.sql.variable.substitute", "true"))))
          .hasMessageContaining("has to be false");

      assertThat(livy.calls).isEmpty();
    }
    assertThat(lake.tableFolder("first")).doesNotExist();
  }

  @Test
  void aPlanOfAPipelineFileKnowsWhatSparkReadsAndCallsNothing(@TempDir Path folder)
      throws IOException {
    try (LivyServer livy = livy(sql -> {})) {
      Path file =
          Files.writeString(
              folder.resolve("pipeline.yaml"),
              """
              spark: {url: "%s", conf: {spark.executor.instances: 4}}
              tasks:
                - {sql: orders, table: bronze.orders, mode: overwrite, query: SELECT 1 AS id}
                - sql: huge
                  mode: overwrite
                  engine: spark
                  query: WITH o AS (SELECT `id` FROM bronze.orders) SELECT * FROM o LEFT ANTI JOIN returns USING (id)
              """
                  .formatted(livy.url()));
      Pipeline pipeline = PipelineFile.load(file).pipeline();

      PlannedTask huge = lake.con.plan(pipeline).tasks().get(1);

      assertThat(pipeline.spark().orElseThrow().conf())
          .isEqualTo(Map.of("spark.executor.instances", "4"));
      assertThat(huge.reads()).containsExactly("bronze.orders", "dbo.returns");
      assertThat(errorOf(lake.con.run(pipeline))).contains("Table dbo.returns does not exist");
      assertThat(livy.calls).isEmpty();
    }
  }

  @Test
  void checksReadTheInputsOfTheirTaskWhereverTheyRun() {
    lake.con.sql("CREATE TABLE codes AS SELECT 1 AS id");
    lake.con.sql("CREATE TABLE real_codes AS SELECT 2 AS id");
    for (SqlTask task :
        List.of(
            onSpark("t", Mode.APPEND, "SELECT 2 AS id"),
            onSpark("t", Mode.MERGE, "SELECT 2 AS id").key("id"))) {
      Task checked =
          task.input("codes", "real_codes")
              .check(Check.sql("SELECT * FROM $result ANTI JOIN codes USING (id)"))
              .check(Check.references("id", "codes.id"));
      Pipeline pipeline = Pipeline.of(List.of(checked)).spark(SparkCluster.at("sc://127.0.0.1:1"));

      assertThat(lake.con.plan(pipeline).tasks().get(0).reads())
          .contains("dbo.real_codes")
          .doesNotContain("dbo.codes");
    }
  }

  @Test
  void anInputIsNoViewToWarnOf(@TempDir Path folder) throws IOException {
    List<String> warnings = new ArrayList<>();
    var listener =
        new RunListener() {
          @Override
          public void warning(String text) {
            warnings.add(text);
          }
        };
    try (LivyServer livy = livy(sql -> {});
        Tealrun con =
            Tealrun.builder().workspace(folder).lakehouse("test").listener(listener).build()) {
      con.run(on(livy, onSpark("t", Mode.APPEND, "SELECT * FROM a").input("a", "source")));
    }

    assertThat(warnings).isEmpty();
  }

  @Test
  void aClusterThatSaysDoneButHasWrittenElsewhereEmptiesNoTable() throws IOException {
    lake.con.sql("CREATE TABLE t AS SELECT 1 AS n");
    try (LivyServer livy = livy(sql -> {})) {
      assertThat(errorOf(lake.con.run(on(livy, onSpark("t", Mode.OVERWRITE, "SELECT 2 AS n")))))
          .contains("that is not there");
    }
    lake.assertSame("FROM t", "SELECT 1 AS n");
  }

  @Test
  void aSessionWhoseAnswerIsLostIsFoundAndEndedAndOneThatDiesSaysWhy() throws IOException {
    try (var livy =
        new LivyServer(
            conf -> {
              throw new IllegalStateException("The capacity is paused");
            })) {
      livy.losesAnswerTo = call -> call.method().equals("POST");

      assertThat(errorOf(lake.con.run(on(livy, onSpark("t", Mode.OVERWRITE, "SELECT 2 AS n")))))
          .contains(
              "Cannot start a session on Spark at http://127.0.0.1", "The capacity is paused");
      assertThat(livy.calls).filteredOn(call -> call.method().equals("POST")).hasSize(1);
      assertThat(livy.openSessions()).isZero();
    }
    assertThat(lake.tableFolder("t")).doesNotExist();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aTimeoutEndsTheWaitForABusyServer() throws IOException {
    try (LivyServer livy = livy(sql -> {})) {
      livy.isBusy = true;
      Task task = onSpark("t", Mode.OVERWRITE, "SELECT 2 AS n").timeout(Duration.ofSeconds(1));

      assertThat(errorOf(lake.con.run(on(livy, task)))).contains("1s");
    }
  }

  @Test
  void aSessionThatHasExpiredIsReplaced() throws IOException {
    try (LivyServer livy = livy(sql -> {})) {
      try (var shared =
          new SharedSession(
              () ->
                  LivySession.start(
                      new LivyClient("Livy", () -> HttpUrl.get(livy.url()), Optional::empty),
                      Map.of()))) {
        ClusterSession first = shared.get();
        assertThat(shared.get()).isSameAs(first);

        livy.killSessions();

        assertThat(shared.get()).isNotSameAs(first);
        assertThat(livy.openSessions()).isOne();
      }
      assertThat(livy.openSessions()).isZero();
    }
  }

  @Test
  void aServerThatIsNotThereIsNamedWithoutItsToken() throws IOException {
    String url;
    try (LivyServer closed = livy(sql -> {})) {
      url = closed.url().replace("http", "sc");
    }
    Pipeline pipeline =
        Pipeline.of(List.of(onSpark("t", Mode.OVERWRITE, "SELECT 2 AS n")))
            .spark(SparkCluster.at(url + "/;token=hush"));

    assertThat(errorOf(lake.con.run(pipeline)))
        .contains("Cannot start a session on Spark at " + url)
        .doesNotContain("hush");
    assertThat(pipeline.toString()).doesNotContain("hush");
  }

  @Test
  void inFabricTheLakehousesOwnLivyIsCalledWithATokenAndTablesHaveTheirIds() throws IOException {
    try (var oneLake = new OneLakeServer();
        LivyServer livy =
            livy(
                sql -> {
                  throw new IllegalStateException(sql);
                })) {
      Workspace workspace = oneLake.addWorkspace("My Analytics");
      Item sales = workspace.add("Sales", Item.Kind.LAKEHOUSE);
      try (Tealrun con =
          oneLake
              .configure(Tealrun.builder())
              .apiEndpoint(livy.url())
              .workspace(workspace.id())
              .lakehouse(sales.id())
              .build()) {
        con.sql("CREATE TABLE t AS SELECT 1 AS n");
        var before = sales.files("Tables").keySet();

        RunResult result =
            con.run(
                Pipeline.of(List.of(onSpark("t", Mode.APPEND, "SELECT * FROM t")))
                    .spark(SparkCluster.fabric()));

        assertThat(errorOf(result))
            .contains(
                "delta.`abfss://%s@onelake.dfs.fabric.microsoft.com/%s/Tables/dbo/t/_staging-"
                    .formatted(workspace.id(), sales.id()));
        assertThat(sales.files("Tables").keySet()).isEqualTo(before);
      }
      assertThat(livy.calls)
          .isNotEmpty()
          .allMatch(call -> call.authorization().startsWith("Bearer "))
          .allMatch(
              call ->
                  call.path()
                      .startsWith(
                          "/v1/workspaces/%s/lakehouses/%s/livyapi/versions/2023-12-01/sessions"
                              .formatted(workspace.id(), sales.id())));
      assertThat(livy.openSessions()).isZero();
    }
  }

  @Test
  void aVacuumClearsWhatAKilledRunLeftButNotWhatARunningOneHas() throws IOException {
    lake.con.sql("CREATE TABLE t AS SELECT 1 AS n");
    List<Path> before = lake.contentOf("t");
    UUID write = UUID.randomUUID();
    for (String file :
        List.of(
            "spark-%s/_delta_log/0.json",
            "spark-%s/p=1/part-0.parquet", "_staging-%s/0/_delta_log/0.json")) {
      Path path = lake.tableFolder("t").resolve(file.formatted(write));
      Files.createDirectories(path.getParent());
      Files.createFile(path);
    }
    VacuumOptions everything = VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention();
    assertThat(lake.con.vacuum("t", everything).files()).isEmpty();

    for (Path path : lake.contentOf("t")) {
      if (!before.contains(path)) {
        Files.setLastModifiedTime(
            lake.tableFolder("t").resolve(path),
            FileTime.from(Instant.now().minus(Duration.ofDays(2))));
      }
    }
    lake.con.vacuum("t", everything);

    assertThat(lake.contentOf("t")).noneMatch(path -> path.toString().contains(write.toString()));
  }

  @Test
  void aTaskThatRunsOutOfMemoryHearsOfSpark(@TempDir Path folder) {
    try (Tealrun con =
        Tealrun.builder().workspace(folder).lakehouse("small").memoryLimit("30MB").build()) {
      Task huge =
          Task.sql("huge", Mode.OVERWRITE)
              .query("SELECT list(range) AS everything FROM range(50000000)");

      assertThat(errorOf(con.run(List.of(huge)))).contains("Out of Memory", "engine: spark");
    }
  }
}
