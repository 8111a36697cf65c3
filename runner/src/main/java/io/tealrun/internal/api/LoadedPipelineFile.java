package io.tealrun.internal.api;

import io.tealrun.Pipeline;
import io.tealrun.PipelineFile;
import io.tealrun.TealrunBuilder;
import io.tealrun.internal.config.ConnectionSettings;
import io.tealrun.internal.config.PipelineSource;
import java.util.Optional;

/** What a pipeline file says. Not a record, whose text would show the file's secrets. */
final class LoadedPipelineFile implements PipelineFile {
  private final PipelineSource source;

  LoadedPipelineFile(PipelineSource source) {
    this.source = source;
  }

  @Override
  public Pipeline pipeline() {
    return source.pipeline();
  }

  @Override
  public Optional<String> workspace() {
    return source.settings().flatMap(ConnectionSettings::workspace);
  }

  @Override
  public Optional<String> lakehouse() {
    return source.settings().flatMap(ConnectionSettings::lakehouse);
  }

  @Override
  public TealrunBuilder configure(TealrunBuilder builder) {
    source.settings().ifPresent(stated -> stated.applyTo(builder));
    return builder;
  }
}
