package io.tealrun;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * The tasks of another pipeline file. Made by {@link Task#pipeline}. Its parameters override those
 * of the file and of its tasks. Its time limit is for each of those tasks that has none of its own.
 */
public final class PipelineTask extends AbstractTask<PipelineTask> {
  /**
   * A file that runs another.
   *
   * @param settings what it says of where data is, which the other file may repeat
   * @param packaged whether it is a resource of the application
   */
  public record Parent(Path file, Map<String, String> settings, boolean packaged) {
    public Parent {
      settings = Map.copyOf(settings);
    }
  }

  static final Attribute<Path> FILE = new Attribute<>("file");
  private static final Attribute<Parent> PARENT = new Attribute<>("parent");

  PipelineTask(Map<Attribute<?>, Object> values) {
    super(values, PipelineTask::new);
  }

  public Path file() {
    return get(FILE);
  }

  /** The file's name without its extension. */
  @Override
  public String name() {
    return String.valueOf(file().getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
  }

  /** Notes the pipeline file that lists this task, as {@link PipelineFile#load} does. */
  public PipelineTask parent(Parent parent) {
    return with(PARENT, parent);
  }

  public Optional<Parent> parent() {
    return stated(PARENT);
  }
}
