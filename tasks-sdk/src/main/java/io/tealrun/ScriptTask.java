package io.tealrun;

import java.nio.file.Path;
import java.util.Map;

/**
 * A SQL script, each of whose statements runs as a task, with the script's time limit for itself.
 * Made by {@link Task#script}.
 */
public final class ScriptTask extends AbstractTask<ScriptTask> {
  static final Attribute<Path> FILE = new Attribute<>("file");

  ScriptTask(Map<Attribute<?>, Object> values) {
    super(values, ScriptTask::new);
  }

  public Path file() {
    return get(FILE);
  }

  @Override
  public String name() {
    return String.valueOf(file().getFileName());
  }
}
