package io.tealrun.internal.delta;

import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.MetricsReporter;
import java.util.List;

/** Kernel's default engine, reading from our storage. */
final class TableEngine extends DefaultEngine {
  TableEngine(TableFileIo files) {
    super(files);
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }
}
