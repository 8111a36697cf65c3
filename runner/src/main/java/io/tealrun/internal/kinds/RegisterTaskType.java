package io.tealrun.internal.kinds;

import io.tealrun.RegisterTask;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.source.SourceLoader;
import io.tealrun.internal.sql.Names;

/** A task that keeps a source's rows as a temporary table. */
public final class RegisterTaskType extends TaskType<RegisterTask> {
  /** In a file it is a load task with {@code temp}. */
  public RegisterTaskType() {
    super(RegisterTask.class);
  }

  @Override
  protected void resolve(RegisterTask task, TaskResolver resolver) {
    resolver.parameterNames().add(task.source());
    if (resolver.isIteration()) {
      resolver.replaces(
          "the temporary table " + Names.fold(task.name()),
          "Put the value in its name, or append to a table.");
    }
    SourceLoader loader = SourceLoader.of(task.source(), resolver.params(), null);
    var queries = new Queries(resolver.sessions(), resolver.author(task));
    resolver.add(new RegisterStep(resolver.inRun(), task.name(), loader, queries));
  }
}
