package io.tealrun;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task that writes a source's rows to a table. Made by {@link Task#load}. */
public record LoadTask(
    String name,
    Source source,
    WriteOptions options,
    Map<String, @Nullable Object> params,
    Optional<Duration> timeout)
    implements Task, Writes<LoadTask> {
  public LoadTask {
    TaskValues.checkName(name);
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** The table written: the name up to its first {@code __}. */
  public String table() {
    return TaskValues.tableOf(name);
  }

  /** Gives {@code $name} a value for this task. */
  public LoadTask param(String name, @Nullable Object value) {
    return new LoadTask(this.name, source, options, TaskValues.with(params, name, value), timeout);
  }

  @Override
  public LoadTask withOptions(WriteOptions options) {
    return new LoadTask(name, source, options, params, timeout);
  }

  @Override
  public LoadTask timeout(Duration limit) {
    return new LoadTask(name, source, options, params, Optional.of(limit));
  }
}
