package io.tealrun.internal.run;

import io.tealrun.NestedTask;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.config.TaskSyntaxProvider;
import java.util.List;

/**
 * One kind of task, in one place: its keys in a pipeline file, and the {@link Step}s that give its
 * lineage, check it in a plan and run it. It is listed as a {@link TaskSyntaxProvider} service.
 */
public abstract class TaskType<T extends Task> implements TaskSyntaxProvider {
  private final Class<T> taskClass;
  private final List<TaskSyntax> syntax;

  protected TaskType(Class<T> taskClass, TaskSyntax... syntax) {
    this.taskClass = taskClass;
    this.syntax = List.of(syntax);
  }

  @Override
  public final List<TaskSyntax> syntax() {
    return syntax;
  }

  /** Loads the task's files, puts its parameters in place, and adds its steps. */
  protected abstract void resolve(T task, TaskResolver resolver);

  /** Has the task's type resolve it. */
  static void dispatch(Task task, TaskResolver resolver) {
    for (TaskSyntaxProvider provider : ALL) {
      if (provider instanceof TaskType<?> type && type.taskClass.isInstance(task)) {
        type.resolveOwn(task, resolver);
        return;
      }
    }
    throw new TealrunException(
        task instanceof NestedTask
            ? task.name() + " runs only as part of its script or pipeline."
            : "No module on the class path runs a " + task.getClass().getName() + ".");
  }

  private void resolveOwn(Task task, TaskResolver resolver) {
    resolve(taskClass.cast(task), resolver);
  }
}
