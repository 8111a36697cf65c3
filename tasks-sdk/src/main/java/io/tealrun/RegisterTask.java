package io.tealrun;

import java.util.Map;

/**
 * A task that gives a source's rows a name for later tasks, and stores nothing. Made by {@link
 * Task#register}.
 */
public final class RegisterTask extends AbstractTask<RegisterTask> {
  static final Attribute<Source> SOURCE = new Attribute<>("source");

  RegisterTask(Map<Attribute<?>, Object> values) {
    super(values, RegisterTask::new);
  }

  public Source source() {
    return get(SOURCE);
  }
}
