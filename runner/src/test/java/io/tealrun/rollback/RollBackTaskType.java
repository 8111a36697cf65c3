package io.tealrun.rollback;

import io.tealrun.Task;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code - roll_back: table}, an example of a kind of task that one package adds. */
public final class RollBackTaskType extends TaskType<RollBackTaskType.RollBackTask> {
  record RollBackTask(String name, Map<String, Object> params, Optional<Duration> timeout)
      implements Task {
    @Override
    public Task withParams(Map<String, Object> params) {
      return new RollBackTask(name, params, timeout);
    }

    @Override
    public Task timeout(Duration limit) {
      return new RollBackTask(name, params, Optional.of(limit));
    }
  }

  public RollBackTaskType() {
    super(
        RollBackTask.class,
        new TaskSyntax(
            "roll_back",
            List.of(),
            entry -> new RollBackTask(entry.name(), Map.of(), Optional.empty())));
  }

  @Override
  protected void resolve(RollBackTask task, TaskResolver resolver) {
    Task named = resolver.inRun();
    resolver.add(
        new RollBack(resolver.table(task.name()))
            .step(named, resolver.sessions(), resolver.author(named)));
  }
}
