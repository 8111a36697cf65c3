package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UnusedQueryTest {
  @RegisterExtension final TestLake lake = new TestLake();
  private final List<String> warnings = new CopyOnWriteArrayList<>();

  private RunResult run(JavaTask code) {
    var listener =
        new RunListener() {
          @Override
          public void warning(String text) {
            warnings.add(text);
          }
        };
    return lake.connect(builder -> builder.listener(listener))
        .run(List.of(Task.java("guard", code)));
  }

  @Test
  void itsErrorFailsTheTask() {
    RunResult result =
        run(
            task -> {
              task.sql("SELECT error('no orders')");
              return Outcome.success();
            });
    assertThat(result.failure().orElseThrow().error().orElseThrow())
        .hasMessageContainingAll("never used", "no orders");
  }

  @Test
  void aWriteThatWasNeverSavedIsReported() {
    run(task -> {
          task.sql("SELECT 1 AS n").write().mode(Mode.APPEND);
          return Outcome.success();
        })
        .orThrow();
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("guard", "saveAsTable", "SELECT 1 AS n");
  }

  @Test
  void aTaskWithNothingToDoIsOnlyWarned() {
    run(task -> {
          task.sql("FROM absent");
          return Outcome.nothingToDo("no files");
        })
        .orThrow();
    assertThat(warnings).singleElement().asString().contains("FROM absent");
  }

  @Test
  void everyUseCounts() {
    run(task -> {
          task.sql("CREATE TEMP TABLE scratch AS SELECT 1 AS n");
          task.sql("SELECT 1").value(int.class);
          task.sql("SELECT 2").toTable(1);
          task.sql("SELECT 3").rows().close();
          task.sql("SELECT 4 AS n").write().mode(Mode.APPEND).saveAsTable("t");
          return Outcome.success();
        })
        .orThrow();
    assertThat(warnings).isEmpty();
  }
}
