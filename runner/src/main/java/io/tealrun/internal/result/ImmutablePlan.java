package io.tealrun.internal.result;

import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import java.util.List;

/** The values of a {@link Plan}. */
public record ImmutablePlan(List<PlannedTask> tasks) implements Plan {
  public ImmutablePlan {
    tasks = List.copyOf(tasks);
  }
}
