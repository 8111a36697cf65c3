package io.tealrun.internal.result;

import io.tealrun.Plan;
import io.tealrun.RunResult;
import io.tealrun.RunResult.Publishing;
import io.tealrun.TableDifference;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The values of a {@link RunResult}. */
public record ImmutableRunResult(
    String runId,
    List<TaskResult> tasks,
    Duration time,
    Plan plan,
    RunResult.Publishing publishing,
    List<TableDifference> differences)
    implements RunResult {
  public ImmutableRunResult {
    tasks = List.copyOf(tasks);
    differences = List.copyOf(differences);
  }

  /** Of a run whose tasks have each published their own writes. */
  public ImmutableRunResult(String runId, List<TaskResult> tasks, Duration time, Plan plan) {
    this(runId, tasks, time, plan, Publishing.EACH_TASK, List.of());
  }

  /** The same run, with its last task failed. */
  public ImmutableRunResult failedAtEnd(TealrunException cause) {
    List<TaskResult> changed = new ArrayList<>(tasks);
    int last = changed.size() - 1;
    changed.set(last, ((ImmutableTaskResult) changed.get(last)).failed(cause));
    return new ImmutableRunResult(runId, changed, time, plan, publishing, differences);
  }
}
