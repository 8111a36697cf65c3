package io.tealrun;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task that runs Java. Made by {@link Task#java}. */
public final class CodeTask extends AbstractTask<CodeTask> {
  static final Attribute<JavaTask> CODE = new Attribute<>("code");
  static final Attribute<List<@Nullable Object>> ARGS = new Attribute<>("args", List.of());

  CodeTask(Map<Attribute<?>, Object> values) {
    super(values, CodeTask::new);
  }

  /** What to run; when empty, {@code <name>.java} in the task folder. */
  public Optional<JavaTask> code() {
    return stated(CODE);
  }

  public List<@Nullable Object> args() {
    return get(ARGS);
  }
}
