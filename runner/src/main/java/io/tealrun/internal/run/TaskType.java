package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.internal.config.TaskSyntax;

/**
 * One kind of task, in one place: its keys in a pipeline file, and the {@link Step}s that give its
 * lineage, check it in a plan and run it. It is listed as a {@link TaskSyntax} service.
 */
public interface TaskType<T extends Task> extends TaskSyntax {
  Class<T> taskClass();

  /** Loads the task's files, puts its parameters in place, and adds its steps. */
  void resolve(T task, TaskResolver resolver);
}
