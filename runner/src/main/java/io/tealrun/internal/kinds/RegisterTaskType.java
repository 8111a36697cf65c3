package io.tealrun.internal.kinds;

import io.tealrun.RegisterTask;
import io.tealrun.Task;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.source.Loader;
import io.tealrun.internal.source.Loaders;
import java.util.List;

/** A task that keeps a source's rows as a temporary table. */
public final class RegisterTaskType implements TaskType<RegisterTask> {
  @Override
  public Class<RegisterTask> taskClass() {
    return RegisterTask.class;
  }

  /** In a file it is a load task with {@code temp}. */
  @Override
  public List<String> names() {
    return List.of();
  }

  @Override
  public List<String> options(String name) {
    return List.of();
  }

  @Override
  public Task read(TaskEntry entry) {
    return new LoadTaskType().read(entry);
  }

  @Override
  public void resolve(RegisterTask task, TaskResolver resolver) {
    resolver.parameterNames().add(task.source());
    Loader loader = Loaders.of(task.source(), resolver.params());
    var queries = new Queries(resolver.sessions(), resolver.author(task));
    resolver.add(new RegisterStep(resolver.inRun(), task.name(), loader, queries));
  }
}
