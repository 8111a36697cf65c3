package io.tealrun;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A pipeline file that has been read and checked. Immutable, so threads may share it. */
public interface PipelineFile {
  /**
   * Reads a YAML pipeline file, or a SQL script if the name ends in {@code .sql}. Task files are
   * not opened until the pipeline runs.
   *
   * @throws InvalidPipelineException if the file cannot be read or holds a mistake
   */
  static PipelineFile load(Path file) {
    return load(file, Map.of());
  }

  /**
   * As {@link #load(Path)}, with parameters that override both the file's and its tasks'.
   *
   * @param params values as the file would spell them: {@code 2024-01-01}, {@code [1, 2]}
   */
  static PipelineFile load(Path file, Map<String, String> params) {
    return Runner.get().pipelineFile(file, params);
  }

  /**
   * Reads one of the application's resources, such as {@code pipelines/daily.yaml}. Its task files,
   * scripts and child pipelines are beside it. Relative paths of data start at the working folder.
   */
  static PipelineFile fromClassPath(String resource) {
    return fromClassPath(resource, Map.of());
  }

  /** As {@link #fromClassPath(String)}, with parameters as for {@link #load(Path, Map)}. */
  static PipelineFile fromClassPath(String resource, Map<String, String> params) {
    return Runner.get().pipelineResource(resource, params);
  }

  /** The tasks and parameters, with relative paths starting at the file's folder. */
  Pipeline pipeline();

  /** The workspace, if the file states one. A relative path has been made absolute. */
  Optional<String> workspace();

  /** The lakehouse, if the file states one. */
  Optional<String> lakehouse();

  /**
   * Sets the task folder and whatever else the file states on {@code builder}, and returns it. What
   * was set before is thus a default, and what is set afterwards overrides the file.
   *
   * @throws InvalidPipelineException if the file names an environment variable that is not set
   */
  TealrunBuilder configure(TealrunBuilder builder);

  /**
   * Tells the file's webhooks and mail recipients that the pipeline could not start, as when its
   * connection does not open. A notice that fails is a warning to {@code listener}.
   */
  void notifyFailure(TealrunException error, RunListener listener);
}
