package io.tealrun;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task that writes the result of a SQL file to a table. Made by {@link Task#sql}. */
public record SqlTask(
    String name,
    WriteOptions options,
    Map<String, @Nullable Object> params,
    Optional<Duration> timeout)
    implements Task, Writes<SqlTask> {
  public SqlTask {
    TaskValues.checkName(name);
    requireNonNull(options, "options");
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** The table written: the name up to its first {@code __}. */
  public String table() {
    return TaskValues.tableOf(name);
  }

  /** Gives {@code $name} a value for this task. */
  public SqlTask param(String name, @Nullable Object value) {
    return new SqlTask(this.name, options, TaskValues.with(params, name, value), timeout);
  }

  @Override
  public SqlTask withOptions(WriteOptions options) {
    return new SqlTask(name, options, params, timeout);
  }

  @Override
  public SqlTask timeout(Duration limit) {
    return new SqlTask(name, options, params, Optional.of(limit));
  }
}
