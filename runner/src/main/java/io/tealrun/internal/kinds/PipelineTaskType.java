package io.tealrun.internal.kinds;

import io.tealrun.PipelineTask;
import io.tealrun.Task;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import java.util.List;
import java.util.Optional;

/** A child pipeline, whose tasks run as steps of its parent. */
public final class PipelineTaskType implements TaskType<PipelineTask> {
  @Override
  public Class<PipelineTask> taskClass() {
    return PipelineTask.class;
  }

  @Override
  public List<String> names() {
    return List.of("pipeline");
  }

  @Override
  public List<String> options(String name) {
    return List.of();
  }

  @Override
  public Task read(TaskEntry entry) {
    return new PipelineTask(
        entry.file(), entry.params(), entry.timeout(), Optional.of(entry.owner()));
  }

  @Override
  public void resolve(PipelineTask task, TaskResolver resolver) {
    resolver.include(task);
  }
}
