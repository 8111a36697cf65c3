package io.tealrun.internal.kinds;

import io.tealrun.OptimizeTask;
import io.tealrun.Task;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.config.WriteOptionsReader;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.sql.UpkeepStatement;
import java.util.List;

/** A task that optimizes one table or many. */
public final class OptimizeTaskType extends TaskType<OptimizeTask> {
  public OptimizeTaskType() {
    super(
        OptimizeTask.class, new TaskSyntax("optimize", List.of("sort_by"), OptimizeTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    return Task.optimize(
        entry.text(),
        entry
            .yaml()
            .get("sort_by")
            .map(WriteOptionsReader::columns)
            .map(List::of)
            .orElse(List.of()));
  }

  @Override
  protected void resolve(OptimizeTask task, TaskResolver resolver) {
    resolver.add(
        UpkeepStep.of(
            task.name(), task.tables(), new UpkeepStatement.Optimize(task.sortBy()), resolver));
  }
}
