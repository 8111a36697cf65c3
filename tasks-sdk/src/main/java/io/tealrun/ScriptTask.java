package io.tealrun;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A SQL script, each of whose statements runs as a task. Made by {@link Task#script}. */
public record ScriptTask(
    Path file, Map<String, @Nullable Object> params, Optional<Duration> timeout) implements Task {
  public ScriptTask {
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  @Override
  public String name() {
    return String.valueOf(file.getFileName());
  }

  /** Gives {@code $name} a value for this script. */
  public ScriptTask param(String name, @Nullable Object value) {
    return new ScriptTask(file, TaskValues.with(params, name, value), timeout);
  }

  /** Limits the time of each statement. */
  @Override
  public ScriptTask timeout(Duration limit) {
    return new ScriptTask(file, params, Optional.of(limit));
  }
}
