package io.tealrun.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.Publish;
import io.tealrun.RunListener;
import io.tealrun.RunResult;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.TestLake;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLogger;

class LoggingListenerTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aFailureToPublishIsLoggedThoughEveryTaskHasSucceeded() {
    lake.overwrite("t", "SELECT 1 AS n");
    List<TaskResult> staged = new ArrayList<>();
    var listener =
        new RunListener() {
          @Override
          public void taskFinished(TaskResult result) {
            staged.add(result);
          }
        };
    Task rival = lake.rival(() -> lake.overwrite("t", "SELECT 5 AS n"));
    Task write = Task.sql("t", Mode.OVERWRITE).query("SELECT n + 1 AS n FROM t");
    RunResult run =
        lake.connect(builder -> builder.listener(listener))
            .run(Pipeline.of(List.of(write, rival)).publish(Publish.AT_END));
    Queue<SubstituteLoggingEvent> events = new ArrayDeque<>();

    LoggingListener.logPublication(
        staged, run, new SubstituteLogger("tasks", events, /* createdPostInitialization= */ false));

    assertThat(events)
        .extracting(
            event ->
                event.getLevel()
                    + " "
                    + MessageFormatter.basicArrayFormat(
                        event.getMessage(), event.getArgumentArray()))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("ERROR t: failed: "),
            line -> assertThat(line).isEqualTo("INFO Nothing was published."));
  }
}
