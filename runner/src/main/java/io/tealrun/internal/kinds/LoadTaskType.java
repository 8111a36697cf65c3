package io.tealrun.internal.kinds;

import io.tealrun.LoadTask;
import io.tealrun.RegisterTask;
import io.tealrun.Source;
import io.tealrun.Task;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.WriteOptionsReader;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import java.util.List;
import java.util.stream.Stream;

/** A task that fetches rows from a database or an API into a table. */
public final class LoadTaskType implements TaskType<LoadTask> {
  @Override
  public Class<LoadTask> taskClass() {
    return LoadTask.class;
  }

  @Override
  public List<String> names() {
    return List.of("jdbc", "rest");
  }

  @Override
  public List<String> options(String name) {
    return Stream.concat(sourceKeys(name).stream(), WriteOptionsReader.KEYS.stream()).toList();
  }

  private static List<String> sourceKeys(String name) {
    List<String> own = name.equals("jdbc") ? JdbcReader.KEYS : RestReader.KEYS;
    return Stream.concat(own.stream(), Stream.of("temp")).toList();
  }

  /** With {@code temp}, it is a {@link RegisterTask}. */
  @Override
  public Task read(TaskEntry entry) {
    YamlMap task = entry.yaml();
    boolean temporary = task.flag("temp");
    if (temporary) {
      entry.allowOnly(
          sourceKeys(entry.kind()),
          option -> "'" + option + "' does not apply with temp, which stores nothing.");
    }
    String name = entry.name();
    Source source = entry.kind().equals("jdbc") ? JdbcReader.read(task) : RestReader.read(task);
    return temporary
        ? new RegisterTask(name, source, entry.params(), entry.timeout())
        : new LoadTask(
            name, source, WriteOptionsReader.read(task), entry.params(), entry.timeout());
  }

  @Override
  public void resolve(LoadTask task, TaskResolver resolver) {
    resolver.parameterNames().add(task.source());
    resolver.add(LoadStep.of(task, resolver));
  }
}
