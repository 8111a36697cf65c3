package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A run that is still going is resumed or undone by another connection. */
class StoppedRunTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private static Task append(String table, String value) {
    return Task.sql(table, Mode.APPEND).query("SELECT " + value + " AS n");
  }

  /** A connection on which {@code meddle(1)} lets a rival act in the middle of a query, once. */
  private Tealrun meddling(Runnable rival) {
    var first = new AtomicBoolean(true);
    lake.con().function("meddle", Integer.class, Integer.class, n -> n);
    Tealrun con = lake.connect(builder -> builder);
    con.function(
        "meddle",
        Integer.class,
        Integer.class,
        n -> {
          if (first.getAndSet(false)) {
            rival.run();
          }
          return n;
        });
    return con;
  }

  @ParameterizedTest
  @EnumSource(Publish.class)
  void aRunThatIsResumedRepeatsNoTask(Publish publish) {
    lake.con().sql("CREATE TABLE b (n INT); CREATE TABLE c (n INT)");
    Pipeline pipeline =
        Pipeline.of(List.of(append("a", "1"), append("b", "meddle(2)"), append("c", "3")))
            .named("p")
            .publish(publish);

    RunResult first =
        meddling(() -> lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).orThrow())
            .run(pipeline);

    assertThatThrownBy(first::orThrow).hasMessageContaining("resumed or undone");
    assertThat(lake.rows("FROM a UNION ALL FROM b UNION ALL FROM c ORDER BY n"))
        .containsExactly("1", "2", "3");
    assertThat(lake.con().runs())
        .extracting(RunSummary::status)
        .containsExactly(RunSummary.Status.SUCCEEDED);
  }

  @Test
  void aRunThatIsUndoneWritesNoMore() {
    RunResult run =
        meddling(() -> lake.con().undo("last"))
            .run(List.of(append("a", "1"), append("b", "meddle(2)")));

    assertThatThrownBy(run::orThrow).hasMessageContaining("resumed or undone");
    assertThat(lake.con().tables()).isEmpty();
    assertThatThrownBy(() -> lake.con().undo("last")).hasMessageContaining("undone already");
  }

  @Test
  void aCommitThatFollowsTheUndoFailsTheRunAndCanBeUndoneToo() {
    lake.overwrite("b", "SELECT 1 AS n");
    Task update =
        Task.java(
            "update",
            task -> {
              task.sql("UPDATE b SET n = meddle(n + 1)");
              return Outcome.success();
            });

    RunResult run = meddling(() -> lake.con().undo("last")).run(List.of(append("a", "1"), update));

    assertThatThrownBy(run::orThrow).hasMessageContaining("undo it again");
    assertThat(lake.con().undo("last").changes())
        .extracting(UndoResult.Change::table)
        .containsExactly("dbo.b");
    assertThat(lake.rows("FROM b")).containsExactly("1");
  }
}
