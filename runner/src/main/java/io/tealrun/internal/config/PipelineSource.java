package io.tealrun.internal.config;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.Pipeline;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline file or a SQL script says.
 *
 * @param settings empty for a script
 */
public record PipelineSource(Pipeline pipeline, Optional<ConnectionSettings> settings) {
  /**
   * The parameters that a child gets: those that its own override, and those that override its own.
   */
  public record Inherited(
      Map<String, @Nullable Object> defaults, Map<String, @Nullable Object> overrides) {}

  /** Reads a file, with parameters that win over all of those in it. */
  public static PipelineSource load(Path file, Map<String, String> params) {
    return load(file, params, new Inherited(Map.of(), Map.of()));
  }

  /** Reads a file that another pipeline runs. */
  public static PipelineSource loadChild(Path file, Inherited inherited) {
    return load(file, Map.of(), inherited);
  }

  private static PipelineSource load(Path file, Map<String, String> params, Inherited inherited) {
    Path absolute = file.toAbsolutePath().normalize();
    Path folder = requireNonNullElse(absolute.getParent(), absolute);
    String name = requireNonNullElse(folder.getFileName(), "") + "/" + absolute.getFileName();
    var reader = new PipelineReader(absolute, folder, params, inherited);
    return name.toLowerCase(Locale.ROOT).endsWith(".sql")
        ? new PipelineSource(reader.script().named(name), Optional.empty())
        : reader.pipeline(YamlSource.read(file), name);
  }
}
