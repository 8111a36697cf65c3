package io.tealrun.internal.delta;

import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.MetricsReporter;
import io.tealrun.internal.storage.Location;
import java.util.List;
import java.util.function.Consumer;

/** Kernel's default engine, reading from our storage. */
final class TableEngine extends DefaultEngine {
  TableEngine(Location table) {
    this(table, entry -> {});
  }

  TableEngine(Location table, Consumer<Location.Entry> listed) {
    super(new TableFileIo(table, listed));
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }
}
