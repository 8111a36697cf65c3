package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.onelake.Refreshable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefreshTaskTest {
  private static final Task WRITE = Task.sql("t", Mode.APPEND).query("SELECT 1 AS n");

  @RegisterExtension final TestOneLake lake = new TestOneLake();
  @TempDir Path folder;

  private RunResult run(Pipeline pipeline, RunOptions options) {
    try (Tealrun con = lake.builder().build()) {
      return con.run(pipeline, options);
    }
  }

  private RunResult run(Task... tasks) {
    return run(Pipeline.of(List.of(tasks)), RunOptions.DEFAULTS);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void bothAreWaitedFor(int polls) throws IOException {
    Refreshable endpoint = lake.lakehouse.sqlEndpoint().lasting(polls);
    Refreshable model = lake.workspace.addSemanticModel("Sales v1.2").lasting(polls);
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"),
            "tasks: [{refresh: sql_endpoint}, {refresh: semantic_model, name: Sales v1.2}]");

    RunResult result = run(PipelineFile.load(file).pipeline(), RunOptions.DEFAULTS);

    assertThat(result.orThrow().tasks())
        .extracting(task -> task.reason().orElseThrow())
        .containsExactly(
            "the SQL endpoint refreshed 1 of 2 tables", "semantic model Sales v1.2 is refreshed");
    assertThat(List.of(endpoint, model)).allMatch(one -> one.started() == 1 && !one.isUnderWay());
  }

  @Test
  void eachTablesFailureIsShown() {
    lake.lakehouse.sqlEndpoint().failing("a", "No checkpoint.").failing("b", "Too wide.");
    lake.workspace.addSemanticModel("Sales").lasting(1).failing("Facts", "A column is gone.");

    assertThatThrownBy(run(Task.refreshSqlEndpoint())::orThrow)
        .hasMessageContainingAll(
            "\na: DeltaTableUserException; No checkpoint",
            "\nb: DeltaTableUserException; Too wide");
    assertThatThrownBy(run(Task.refreshSemanticModel("Sales"))::orThrow)
        .hasMessageContainingAll("Facts: Failed", "A column is gone.");
    assertThatThrownBy(run(Task.refreshSemanticModel("Absent"))::orThrow)
        .hasMessageContaining("'Absent'");
  }

  @Test
  void aRefreshThatWasUnderWayIsFollowedByAnother() {
    Refreshable model = lake.workspace.addSemanticModel("Sales").lasting(2);
    model.start();

    run(Task.refreshSemanticModel("Sales")).orThrow();

    assertThat(model.started()).isEqualTo(2);
    assertThat(model.isUnderWay()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(Publish.class)
  void itFollowsTheCommitsAndItsFailureFailsTheRun(Publish publish) {
    lake.lakehouse.sqlEndpoint().failing("t", "No.");

    RunResult result =
        run(
            Pipeline.of(List.of(WRITE, Task.refreshSqlEndpoint())).publish(publish),
            RunOptions.DEFAULTS.parallel(2));

    assertThat(result.succeeded()).isFalse();
    assertThat(
            lake.server
                .takeTraffic()
                .where(request -> request.isCommit() || request.method().equals("POST"))
                .calls())
        .extracting(call -> call.request().isCommit())
        .containsExactly(true, false);
  }

  @ParameterizedTest
  @EnumSource(Publish.class)
  void aTimeOutEndsTheWait(Publish publish) {
    lake.lakehouse.sqlEndpoint().lasting(12);
    Task refresh = Task.refreshSqlEndpoint().timeout(Duration.ofSeconds(1));

    assertThatThrownBy(
            run(Pipeline.of(List.of(refresh)).publish(publish), RunOptions.DEFAULTS)::orThrow)
        .isInstanceOf(CancelledException.class)
        .hasMessageContaining("time-out of 1s");
  }

  @Test
  void aDryRunAndALocalLakehouseSkipIt() {
    Pipeline pipeline = Pipeline.of(List.of(Task.refreshSqlEndpoint()));
    try (Tealrun local = Tealrun.connect(folder, "shop", "dbo")) {
      assertThat(List.of(local.run(pipeline), run(pipeline, RunOptions.DEFAULTS.dryRun())))
          .extracting(run -> run.tasks().get(0).status())
          .containsOnly(TaskResult.Status.SKIPPED);
    }
    assertThat(lake.lakehouse.sqlEndpoint().started()).isZero();
  }

  @Test
  void aMistypedModelMayBeMendedOnceTheRunIsPublished() {
    Refreshable model = lake.workspace.addSemanticModel("Sales");
    Function<String, Pipeline> refreshing =
        name ->
            Pipeline.of(List.of(WRITE, Task.refreshSemanticModel(name)))
                .named("daily")
                .publish(Publish.AT_END);
    assertThat(run(refreshing.apply("Slaes"), RunOptions.DEFAULTS).succeeded()).isFalse();

    RunResult resumed = run(refreshing.apply("Sales"), RunOptions.DEFAULTS.resume()).orThrow();

    assertThat(resumed.tasks().get(0).status()).isEqualTo(TaskResult.Status.SKIPPED);
    assertThat(model.started()).isEqualTo(1);
  }
}
