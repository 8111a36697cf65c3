package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TaskResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunOptionsTest {
  private static final RunOptions CHANGED = RunOptions.DEFAULTS.changedOnly();
  private static final RunOptions RESUME = RunOptions.DEFAULTS.resume();

  @RegisterExtension final TestLake lake = new TestLake();

  private Pipeline pipeline(Task... tasks) {
    return Pipeline.of(List.of(tasks)).baseFolder(lake.folder()).named("nightly");
  }

  /** On a new connection, as another machine would. */
  private RunResult run(Pipeline pipeline, RunOptions options) {
    return lake.connect(builder -> builder).run(pipeline, options);
  }

  private static List<String> ran(RunResult run) {
    return run.orThrow().tasks().stream()
        .filter(task -> task.status() == Status.SUCCEEDED)
        .map(TaskResult::name)
        .toList();
  }

  @Test
  void independentTasksRunTogetherAndAJavaTaskAlone() {
    var together = new CyclicBarrier(2);
    List<String> events = new CopyOnWriteArrayList<>();
    Tealrun con =
        lake.connect(
            builder ->
                builder.listener(
                    new RunListener() {
                      @Override
                      public void taskStarted(Task task) {
                        events.add("+" + task.name());
                        try {
                          if (task.name().matches("a|b")) {
                            together.await(1, TimeUnit.MINUTES);
                          }
                        } catch (Exception e) {
                          throw new AssertionError(e);
                        }
                      }

                      @Override
                      public void taskFinished(TaskResult result) {
                        events.add("-" + result.name());
                      }
                    }));

    con.run(
            pipeline(
                lake.task("a", Mode.APPEND, "SELECT 1 AS n"),
                lake.task("b", Mode.APPEND, "SELECT 1 AS n"),
                Task.java("code", task -> Outcome.success()),
                lake.task("c", Mode.APPEND, "SELECT 1 AS n")),
            RunOptions.DEFAULTS.parallel(4))
        .orThrow();

    assertThat(events.subList(0, 2)).containsExactlyInAnyOrder("+a", "+b");
    assertThat(events).endsWith("+code", "-code", "+c", "-c");
  }

  @Test
  void nothingStartsAfterAFailure() {
    RunResult result =
        run(
            pipeline(
                lake.task("a", Mode.APPEND, "FROM absent"),
                lake.task("b", Mode.APPEND, "FROM a"),
                lake.task("b__more", Mode.APPEND, "SELECT 1 AS n")),
            RunOptions.DEFAULTS.parallel(3));

    assertThat(result.tasks())
        .map(TaskResult::status)
        .containsExactly(Status.FAILED, Status.NOT_RUN, Status.NOT_RUN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"b; b", "+b; a b", "B+; b c", "+b+; a b c", "a other; a other"})
  void runsAPart(String selection, String expected) {
    Pipeline pipeline =
        pipeline(
            lake.task("a", Mode.OVERWRITE, "SELECT 1 AS n"),
            lake.task("other", Mode.OVERWRITE, "SELECT 1 AS n"),
            lake.task("b", Mode.OVERWRITE, "FROM a"),
            lake.task("c", Mode.OVERWRITE, "FROM b"));
    run(pipeline, RunOptions.DEFAULTS);

    assertThat(
            String.join(
                " ", ran(run(pipeline, RunOptions.DEFAULTS.select(selection.split(" ", -1))))))
        .isEqualTo(expected);
    assertThatThrownBy(() -> run(pipeline, RunOptions.DEFAULTS.select("othr")))
        .hasMessageContaining("Did you mean 'other'?");
  }

  @Test
  void saysWhyATaskRanOrWasSkipped() throws IOException {
    Path in = Files.createDirectory(lake.folder().resolve("in"));
    Files.writeString(in.resolve("1.csv"), "n\n1");
    lake.append("source", "SELECT 1 AS n");
    SqlTask task =
        lake.task("t", Mode.OVERWRITE, "SELECT n + $k AS n FROM 'in/*.csv' JOIN source USING (n)")
            .param("k", 1);
    Function<Task, String> why =
        changed -> run(pipeline(changed), CHANGED).orThrow().tasks().get(0).reason().orElseThrow();

    assertThat(why.apply(task)).isEqualTo("its table does not exist");
    lake.task(
        "t",
        Mode.OVERWRITE,
        "-- a comment\nSELECT n + $k AS n\nFROM 'in/*.csv' JOIN source USING (n);");
    assertThat(why.apply(task)).isEqualTo("nothing has changed since its last commit");
    Files.writeString(in.resolve("2.csv"), "n\n2");
    assertThat(why.apply(task)).isEqualTo("its input files changed");
    lake.append("source", "SELECT 2 AS n");
    assertThat(why.apply(task)).isEqualTo("table dbo.source changed");
    lake.append("t", "SELECT 9 AS n");
    assertThat(why.apply(task)).isEqualTo("its table was last written by something else");
    assertThat(why.apply(task.param("k", 2).sortBy("n")))
        .isEqualTo("its SQL and its options changed");
  }

  @Test
  void aChangedViewOfTheConnectionIsAChange() {
    Pipeline pipeline = pipeline(lake.task("t", Mode.OVERWRITE, "FROM v"));
    for (int n : List.of(1, 2, 2)) {
      lake.con().sql("CREATE OR REPLACE VIEW v AS SELECT " + n + " AS n");
      lake.con().run(pipeline, CHANGED).orThrow();
    }

    assertThat(lake.rows("FROM t")).containsExactly("2");
    assertThat(lake.con().history("t")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT now() AS n",
        "SELECT random() AS n",
        "SELECT current_date AS n",
        "FROM read_text(concat('sql/', 't.sql'))"
      })
  void whatCannotBeFingerprintedAlwaysRuns(String sql) {
    Pipeline pipeline = pipeline(lake.task("t", Mode.OVERWRITE, sql));
    run(pipeline, CHANGED);

    assertThat(run(pipeline, CHANGED).orThrow().tasks().get(0).reason().orElseThrow())
        .startsWith("it always runs: ");
    assertThat(lake.con().history("t")).hasSize(2);
  }

  @Test
  void resumesOnceTheFailedTaskIsMended() {
    var calls = new AtomicInteger();
    Task count =
        Task.java(
            "count",
            task ->
                calls.incrementAndGet() == 1 ? Outcome.success() : Outcome.failure("ran twice"));
    Pipeline pipeline =
        pipeline(
            count,
            lake.task("a", Mode.APPEND, "SELECT 1 AS n"),
            lake.task("b", Mode.APPEND, "FROM nope"),
            lake.task("c", Mode.APPEND, "FROM b"));
    RunResult failed = run(pipeline, RunOptions.DEFAULTS);
    assertThat(lake.con().files().list("")).isEmpty();
    assertThat(run(pipeline, RESUME).succeeded()).isFalse();

    lake.task("b", Mode.APPEND, "FROM a");
    RunResult resumed = run(pipeline, RESUME);

    assertThat(ran(resumed)).containsExactly("b", "c");
    assertThat(resumed.runId()).isEqualTo(failed.runId());
    assertThat(lake.rows("FROM c")).containsExactly("1");
    assertThatThrownBy(() -> run(pipeline, RESUME)).hasMessageContaining("nothing to resume");
  }

  @Test
  void anEarlierRunsCommitsDoNotCountAsThisRuns() {
    Pipeline pipeline = pipeline(lake.task("a", Mode.APPEND, "FROM 'a.csv'"));
    lake.con().sql("COPY (SELECT 1 AS n) TO ?", lake.folder().resolve("a.csv"));
    run(pipeline, RunOptions.DEFAULTS).orThrow();
    assertThat(
            run(pipeline.baseFolder(lake.folder().resolve("sql")), RunOptions.DEFAULTS).succeeded())
        .isFalse();

    assertThat(ran(run(pipeline, RESUME))).containsExactly("a");
  }

  @Test
  void refusesToResumeIfAFinishedTaskHasChanged() {
    SqlTask first = lake.task("a", Mode.APPEND, "SELECT $n AS n").param("n", 1);
    SqlTask failing = lake.task("b", Mode.APPEND, "FROM nope");
    run(pipeline(first, failing), RunOptions.DEFAULTS);

    for (Pipeline changed :
        List.of(
            pipeline(first.param("n", 2), failing),
            pipeline(first.mergeSchema(), failing),
            pipeline(failing, first))) {
      assertThatThrownBy(() -> run(changed, RESUME))
          .isInstanceOf(InvalidPipelineException.class)
          .hasMessageContaining("task a has changed");
    }
  }

  @Test
  void refusesToRepeatAJavaTasksAppend() {
    Pipeline pipeline =
        pipeline(
            Task.java(
                "half",
                task -> {
                  task.sql("SELECT 1 AS n").write().mode(Mode.APPEND).saveAsTable("t");
                  return Outcome.failure("later");
                }));
    run(pipeline, RunOptions.DEFAULTS);

    assertThatThrownBy(() -> run(pipeline, RESUME))
        .hasMessageContaining("task half committed and then stopped");
  }
}
