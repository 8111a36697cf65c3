package io.tealrun;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link RunListener} sees a statement of a script, a task of a child pipeline, or an
 * iteration.
 *
 * @param name its name in the run, such as {@code child/sales}
 * @param source the script, or the task as the child lists it
 */
public record NestedTask(String name, Task source) implements Task {
  @Override
  public Map<String, @Nullable Object> params() {
    return source.params();
  }

  @Override
  public NestedTask withParams(Map<String, @Nullable Object> params) {
    return new NestedTask(name, source.withParams(params));
  }

  @Override
  public Optional<Duration> timeout() {
    return source.timeout();
  }

  @Override
  public NestedTask timeout(Duration limit) {
    return new NestedTask(name, source.timeout(limit));
  }
}
