package io.tealrun;

import io.tealrun.internal.config.ConnectionSettings;
import io.tealrun.internal.config.PipelineSource;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A pipeline file that has been read and checked. Immutable, so threads may share it. */
public final class PipelineFile {
  private final Pipeline pipeline;
  private final Optional<ConnectionSettings> settings;

  private PipelineFile(Pipeline pipeline, Optional<ConnectionSettings> settings) {
    this.pipeline = pipeline;
    this.settings = settings;
  }

  /**
   * Reads a YAML pipeline file, or a SQL script if the name ends in {@code .sql}. Task files are
   * not opened until the pipeline runs.
   *
   * @throws InvalidPipelineException if the file cannot be read or holds a mistake
   */
  public static PipelineFile load(Path file) {
    return load(file, Map.of());
  }

  /**
   * As {@link #load(Path)}, with parameters that override both the file's and its tasks'.
   *
   * @param params values as the file would spell them: {@code 2024-01-01}, {@code [1, 2]}
   */
  public static PipelineFile load(Path file, Map<String, String> params) {
    PipelineSource source = PipelineSource.load(file, params);
    return new PipelineFile(source.pipeline(), source.settings());
  }

  /** The tasks and parameters, with relative paths starting at the file's folder. */
  public Pipeline pipeline() {
    return pipeline;
  }

  /** The workspace, if the file states one. A relative path has been made absolute. */
  public Optional<String> workspace() {
    return settings.flatMap(ConnectionSettings::workspace);
  }

  /** The lakehouse, if the file states one. */
  public Optional<String> lakehouse() {
    return settings.flatMap(ConnectionSettings::lakehouse);
  }

  /**
   * Sets the task folder and whatever else the file states on {@code builder}, and returns it. What
   * was set before is thus a default, and what is set afterwards overrides the file.
   *
   * @throws InvalidPipelineException if the file names an environment variable that is not set
   */
  public TealrunBuilder configure(TealrunBuilder builder) {
    settings.ifPresent(stated -> stated.applyTo(builder));
    return builder;
  }
}
