package io.tealrun.internal.run;

import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import io.tealrun.TaskResult.Status;
import io.tealrun.TealrunException;
import io.tealrun.WriteResult;
import io.tealrun.internal.read.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Runs steps in order until one fails or finds nothing to do. */
record PipelineRun(Steps steps, Progress progress, RunningSteps running) {
  RunResult run() {
    long start = System.nanoTime();
    List<Step> resolved = steps.resolve();
    progress.tell(listener -> listener.runStarted(resolved.stream().map(Step::task).toList()));
    List<TaskResult> results = new ArrayList<>();
    boolean stopped = false;
    for (Step step : resolved) {
      TaskResult result =
          stopped ? result(step, Step.Ending.of(Status.NOT_RUN), Duration.ZERO, null) : run(step);
      stopped |= result.status() == Status.FAILED || result.status() == Status.NOTHING_TO_DO;
      results.add(result);
      progress.tell(listener -> listener.taskFinished(result));
    }
    return new RunResult(steps.runId(), results, since(start));
  }

  private TaskResult run(Step step) {
    progress.tell(listener -> listener.taskStarted(step.task()));
    long start = System.nanoTime();
    try {
      return result(step, running.run(step), since(start), null);
    } catch (RuntimeException e) {
      TealrunException error =
          e instanceof TealrunException known ? known : new TealrunException(e.toString(), e);
      return result(step, Step.Ending.of(Status.FAILED), since(start), error);
    }
  }

  private static TaskResult result(
      Step step, Step.Ending ending, Duration time, @Nullable TealrunException error) {
    Optional<WriteResult> written = ending.written();
    return new TaskResult(
        step.task().name(),
        ending.status(),
        step.table().map(TableName::toString),
        written.map(write -> OptionalLong.of(write.version())).orElse(OptionalLong.empty()),
        written.map(WriteResult::rowsWritten).orElse(0L),
        written.map(WriteResult::bytesWritten).orElse(0L),
        time,
        ending.reason(),
        Optional.ofNullable(error));
  }

  private static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
