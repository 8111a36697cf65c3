package io.tealrun;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of another pipeline file. Made by {@link Task#pipeline}.
 *
 * @param params override those of the file and of its tasks
 * @param parent the pipeline file that lists this task, if one does
 */
public record PipelineTask(
    Path file,
    Map<String, @Nullable Object> params,
    Optional<Duration> timeout,
    Optional<Parent> parent)
    implements Task {
  /**
   * A file that runs another.
   *
   * @param settings what it says of where data is, which the other file may repeat
   */
  public record Parent(Path file, Map<String, String> settings) {
    public Parent {
      settings = Map.copyOf(settings);
    }
  }

  public PipelineTask {
    params = TaskValues.copyOf(params);
    timeout.ifPresent(TaskValues::checkTimeout);
  }

  /** The file's name without its extension. */
  @Override
  public String name() {
    return String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
  }

  /** Gives {@code $name} a value for every task of the file. */
  public PipelineTask param(String name, @Nullable Object value) {
    return new PipelineTask(file, TaskValues.with(params, name, value), timeout, parent);
  }

  /** Limits the time of each of the file's tasks that has no limit of its own. */
  @Override
  public PipelineTask timeout(Duration limit) {
    return new PipelineTask(file, params, Optional.of(limit), parent);
  }
}
