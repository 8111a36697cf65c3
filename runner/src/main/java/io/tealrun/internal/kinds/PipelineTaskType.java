package io.tealrun.internal.kinds;

import io.tealrun.PipelineTask;
import io.tealrun.Task;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import java.util.List;

/** A child pipeline, whose tasks run as steps of its parent. */
public final class PipelineTaskType extends TaskType<PipelineTask> {
  public PipelineTaskType() {
    super(PipelineTask.class, new TaskSyntax("pipeline", List.of(), PipelineTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    return Task.pipeline(entry.file()).parent(entry.owner());
  }

  @Override
  protected void resolve(PipelineTask task, TaskResolver resolver) {
    resolver.include(task);
  }
}
