package io.tealrun.internal.config;

import io.tealrun.Pipeline;
import io.tealrun.PipelineFile;
import io.tealrun.PipelineTask;
import io.tealrun.RunListener;
import io.tealrun.TealrunBuilder;
import io.tealrun.TealrunException;
import io.tealrun.internal.report.Notices;
import io.tealrun.internal.tasks.ClassPathFiles;
import io.tealrun.internal.util.Secrets;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline file or a SQL script says.
 *
 * @param settings empty for a script
 */
public record PipelineSource(Pipeline pipeline, Optional<ConnectionSettings> settings)
    implements PipelineFile {
  /**
   * The parameters that a child gets: those that its own override, and those that override its own.
   */
  public record Inherited(
      Map<String, @Nullable Object> defaults, Map<String, @Nullable Object> overrides) {}

  /** Reads a file, with parameters that win over all of those in it. */
  public static PipelineSource load(Path file, Map<String, String> params) {
    return load(file, params, isInArchive(file));
  }

  /** As {@link #load}, for a resource of the application. */
  public static PipelineSource loadResource(String name, Map<String, String> params) {
    return load(ClassPathFiles.find(name), params, /* packaged= */ true);
  }

  private static PipelineSource load(Path file, Map<String, String> params, boolean packaged) {
    return new PipelineReader(params, new Inherited(Map.of(), Map.of())).read(file, packaged);
  }

  private static boolean isInArchive(Path file) {
    return !file.getFileSystem().equals(FileSystems.getDefault());
  }

  /** Reads a file that another pipeline runs. */
  public static PipelineSource loadChild(Path file, PipelineTask task, Inherited inherited) {
    return new PipelineReader(Map.of(), inherited)
        .read(
            file,
            isInArchive(file) || task.parent().filter(PipelineTask.Parent::packaged).isPresent());
  }

  @Override
  public Optional<String> workspace() {
    return settings.flatMap(stated -> stated.get(ConnectionSettings.WORKSPACE));
  }

  @Override
  public Optional<String> lakehouse() {
    return settings.flatMap(stated -> stated.get(ConnectionSettings.LAKEHOUSE));
  }

  @Override
  public TealrunBuilder configure(TealrunBuilder builder) {
    settings.ifPresent(stated -> stated.applyTo(builder));
    return builder;
  }

  @Override
  public void notifyFailure(TealrunException error, RunListener listener) {
    new Notices(pipeline, listener::warning).sendFailure(Secrets.mask(error));
  }

  /** Only the name, because the rest may hold the file's secrets. */
  @Override
  public String toString() {
    return pipeline.name().orElseThrow();
  }
}
