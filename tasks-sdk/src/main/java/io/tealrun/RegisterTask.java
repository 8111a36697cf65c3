package io.tealrun;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A task that gives a source's rows a name for later tasks, and stores nothing. Made by {@link
 * Task#register}.
 */
public record RegisterTask(
    String name, Source source, Map<String, @Nullable Object> params, Optional<Duration> timeout)
    implements Task {
  public RegisterTask {
    TaskValues.checkName(name);
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** Gives {@code $name} a value for this task. */
  public RegisterTask param(String name, @Nullable Object value) {
    return new RegisterTask(this.name, source, TaskValues.with(params, name, value), timeout);
  }

  @Override
  public RegisterTask timeout(Duration limit) {
    return new RegisterTask(name, source, params, Optional.of(limit));
  }
}
