package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.kinds.CutPublication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * What a run leaves for the one after it: fingerprints, upkeep, a full refresh and quarantined
 * rows.
 */
class ContinuedRunTest {
  private static final RunOptions RESUME = RunOptions.DEFAULTS.resume();
  private static final Task QUARANTINING =
      Task.sql("t", Mode.APPEND)
          .query("FROM (VALUES (2), (NULL)) v(x)")
          .check(Check.notNull("x").onFailure(Check.OnFailure.QUARANTINE));

  @RegisterExtension final TestLake lake = new TestLake();

  private static Pipeline plain(Task... tasks) {
    return Pipeline.of(List.of(tasks)).named("p");
  }

  private static Pipeline atEnd(Task... tasks) {
    return plain(tasks).publish(Publish.AT_END);
  }

  /** A task that cuts the first publication that it is part of. */
  private static Task cutOnce(IntUnaryOperator position) {
    var first = new AtomicBoolean(true);
    return Task.java(
        "cut",
        task -> {
          if (first.getAndSet(false)) {
            CutPublication.before(task, position);
          }
          return Outcome.success();
        });
  }

  @Test
  void rowsThatCameDuringAStagedRunAreAChangeForTheNext() {
    lake.append("t", "SELECT 1 AS x");
    Task total = Task.sql("total", Mode.OVERWRITE).query("SELECT sum(x)::INT AS x FROM t");
    Task rival = lake.rival(() -> lake.append("t", "SELECT 100 AS x"));
    lake.con().run(atEnd(QUARANTINING, total)).orThrow();
    assertThat(
            lake.con().run(atEnd(QUARANTINING, total), RunOptions.DEFAULTS.changedOnly()).tasks())
        .allMatch(task -> task.status() == TaskResult.Status.SKIPPED);
    lake.con().run(atEnd(QUARANTINING, total, rival)).orThrow();

    lake.con().run(atEnd(QUARANTINING, total), RunOptions.DEFAULTS.changedOnly()).orThrow();

    assertThat(lake.rows("FROM total")).containsExactly("105");
  }

  @Test
  void resumingDoesTheUpkeepThatAPublicationLeft() throws IOException {
    lake.append("t", "SELECT 1 AS x");
    Task append = Task.sql("t", Mode.APPEND).query("SELECT 2 AS x");
    Path script = Files.writeString(lake.folder().resolve("v.sql"), "VACUUM t RETAIN 0 HOURS");
    Task vacuum = Task.script(script);
    Task later = Task.sql("u", Mode.APPEND).query("FROM t");
    Pipeline broken = atEnd(append, Task.optimize("t", List.of("nope")), vacuum, later);
    assertThat(lake.con().run(broken).failure().map(TaskResult::name)).contains("optimize");
    assertThat(lake.con().run(broken, RESUME).succeeded()).isFalse();

    Files.writeString(script, "VACUUM t RETAIN 0 HOURS ALLOW SHORT RETENTION");
    lake.con().run(atEnd(append, Task.optimize("t"), vacuum, later), RESUME).orThrow();

    assertThat(lake.contents("t"))
        .filteredOn(file -> file.toString().endsWith(".parquet"))
        .hasSize(1);
    assertThat(lake.rows("FROM t UNION ALL FROM u ORDER BY x")).containsExactly("1", "1", "2", "2");
  }

  @Test
  void aFullRefreshIsResumedAsOne() {
    lake.overwrite("source", "SELECT 1 AS x");
    Task batch = Task.sql("t", Mode.APPEND).query("FROM source").batchId("b");
    lake.run(batch).orThrow();
    lake.overwrite("source", "SELECT 2 AS x");
    lake.con()
        .run(
            plain(Task.java("j", task -> Outcome.failure("no")), batch),
            RunOptions.DEFAULTS.fullRefresh());

    lake.con().run(plain(Task.java("j", task -> Outcome.success()), batch), RESUME).orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("2");
  }

  @Test
  void aRefreshCannotBeginHalfWayThroughATable() {
    lake.overwrite("a", "SELECT 1 AS x");
    lake.overwrite("b", "SELECT 2 AS x");
    Pipeline both =
        plain(
            Task.sql("t__a", Mode.APPEND).query("SELECT x FROM changes('a')"),
            Task.sql("t__b", Mode.APPEND).query("SELECT x FROM changes('b')"));
    lake.con().run(both).orThrow();
    lake.con().sql("DROP TABLE b; CREATE TABLE b AS SELECT 3 AS x");
    assertThat(lake.con().run(both).succeeded()).isFalse();

    assertThatThrownBy(() -> lake.con().run(both, RESUME.fullRefresh()))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("t__b");
    lake.con().run(both, RunOptions.DEFAULTS.fullRefresh()).orThrow();
    assertThat(lake.rows("FROM t ORDER BY x")).containsExactly("1", "3");
  }

  @Test
  void aPublicationThatIsCutAnywhereQuarantinesOnceAndCanBeUndone() {
    var effects = new AtomicInteger(1);
    for (int position = 0; position < effects.get(); position++) {
      int index = position;
      Pipeline pipeline =
          atEnd(
              QUARANTINING,
              cutOnce(
                  staged -> {
                    effects.set(staged);
                    return index;
                  }));
      assertThat(lake.con().run(pipeline).publishing())
          .isEqualTo(RunResult.Publishing.PARTLY_PUBLISHED);
      lake.con().run(pipeline, RESUME).orThrow();
      assertThat(lake.rows("FROM t UNION ALL SELECT x FROM t_quarantine ORDER BY x"))
          .containsExactly("2", "NULL");

      lake.con().undo("last");
      assertThat(lake.con().tables()).isEmpty();
    }
  }

  @Test
  void undoingADeliveryLeavesItsRowsWaiting() {
    lake.con().run(atEnd(QUARANTINING, cutOnce(staged -> 2)));
    assertThat(lake.con().tables()).extracting(TableSummary::name).containsExactly("t");
    for (int round = 0; round < 2; round++) {
      RunResult delivering = lake.con().run(plain(QUARANTINING), RunOptions.DEFAULTS.changedOnly());
      assertThat(delivering.tasks().get(0).status()).isEqualTo(TaskResult.Status.SKIPPED);
      assertThat(lake.rows("FROM t UNION ALL SELECT x FROM t_quarantine ORDER BY x"))
          .containsExactly("2", "NULL");

      lake.con().undo(delivering.runId());
      assertThat(lake.con().tables()).extracting(TableSummary::name).containsExactly("t");
    }
  }
}
