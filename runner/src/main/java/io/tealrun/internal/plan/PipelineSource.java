package io.tealrun.internal.plan;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.Pipeline;
import io.tealrun.PipelineTask;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What a pipeline file or a SQL script says.
 *
 * @param settings empty for a script
 */
public record PipelineSource(Pipeline pipeline, Optional<ConnectionSettings> settings) {
  /** Reads a file, with parameters that win over all of those in it. */
  public static PipelineSource load(Path file, Map<String, String> params) {
    Path absolute = file.toAbsolutePath().normalize();
    Path folder = requireNonNullElse(absolute.getParent(), absolute);
    String name = requireNonNullElse(folder.getFileName(), "") + "/" + absolute.getFileName();
    if (name.toLowerCase(Locale.ROOT).endsWith(".sql")) {
      var reader = new PipelineReader(folder, new PipelineTask.Parent(absolute, Map.of()), params);
      return new PipelineSource(reader.script(absolute).named(name), Optional.empty());
    }
    YamlMap root = YamlSource.read(file).map();
    ConnectionSettings settings = ConnectionSettings.read(root, folder);
    Pipeline pipeline =
        new PipelineReader(
                folder, new PipelineTask.Parent(absolute, SharedSettings.of(settings)), params)
            .pipeline(root);
    return new PipelineSource(pipeline.named(pipeline.name().orElse(name)), Optional.of(settings));
  }
}
