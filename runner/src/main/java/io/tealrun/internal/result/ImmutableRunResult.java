package io.tealrun.internal.result;

import io.tealrun.Plan;
import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import java.time.Duration;
import java.util.List;

/** The values of a {@link RunResult}. */
public record ImmutableRunResult(String runId, List<TaskResult> tasks, Duration time, Plan plan)
    implements RunResult {
  public ImmutableRunResult {
    tasks = List.copyOf(tasks);
  }
}
