package io.tealrun;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs Java. Made by {@link Task#java}.
 *
 * @param code what to run; when empty, {@code <name>.java} in the task folder
 */
public record CodeTask(
    String name,
    Optional<JavaTask> code,
    List<@Nullable Object> args,
    Map<String, @Nullable Object> params,
    Optional<Duration> timeout)
    implements Task {
  public CodeTask {
    TaskValues.checkName(name);
    args = Collections.unmodifiableList(new ArrayList<>(args));
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** Gives a parameter a value for this task. */
  public CodeTask param(String name, @Nullable Object value) {
    return new CodeTask(this.name, code, args, TaskValues.with(params, name, value), timeout);
  }

  @Override
  public CodeTask timeout(Duration limit) {
    return new CodeTask(name, code, args, params, Optional.of(limit));
  }
}
