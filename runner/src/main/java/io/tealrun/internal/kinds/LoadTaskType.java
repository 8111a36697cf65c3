package io.tealrun.internal.kinds;

import io.tealrun.LoadTask;
import io.tealrun.Mode;
import io.tealrun.RegisterTask;
import io.tealrun.Source;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.config.WriteOptionsReader;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A task that fetches rows from a database or an API into a table. */
public final class LoadTaskType extends TaskType<LoadTask> {
  public LoadTaskType() {
    super(
        LoadTask.class,
        syntax("jdbc", JdbcReader.KEYS, JdbcReader::read),
        syntax("rest", RestReader.KEYS, RestReader::read));
  }

  private static TaskSyntax syntax(
      String kind, List<String> ownKeys, Function<YamlMap, Source> reader) {
    List<String> keys = Stream.concat(ownKeys.stream(), Stream.of("temp")).toList();
    return new TaskSyntax(
        kind,
        Stream.concat(keys.stream(), WriteOptionsReader.KEYS.stream()).distinct().toList(),
        entry -> read(entry, keys, reader));
  }

  /** With {@code temp}, it is a {@link RegisterTask}. */
  private static Task read(
      TaskEntry entry, List<String> sourceKeys, Function<YamlMap, Source> reader) {
    YamlMap task = entry.yaml();
    boolean temporary = task.flag("temp");
    if (temporary) {
      entry.allowOnly(
          sourceKeys, option -> "'" + option + "' does not apply with temp, which stores nothing.");
    }
    String name = entry.name();
    Source source = reader.apply(task);
    if (temporary) {
      return Task.register(name, source);
    }
    // A REST source's columns are types, not comments.
    WriteOptions options = WriteOptionsReader.read(task.without(sourceKeys));
    return Task.load(name, source, options.mode()).withOptions(options);
  }

  @Override
  protected void resolve(LoadTask task, TaskResolver resolver) {
    if (task.options().mode() == Mode.VIEW) {
      throw new TealrunException(
          task.name() + ": Mode view is for a SQL task. A source's rows need a table.");
    }
    resolver.parameterNames().add(task.source());
    resolver.add(LoadStep.of(task, resolver));
  }
}
