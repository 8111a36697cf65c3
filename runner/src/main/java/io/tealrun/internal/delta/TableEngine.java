package io.tealrun.internal.delta;

import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.utils.CloseableIterator;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Kernel's default engine on our storage, publishing a checkpoint only once it is complete. */
final class TableEngine extends DefaultEngine {
  private final TableFileIo files;

  TableEngine(Location table) {
    this(table, entry -> {});
  }

  TableEngine(Location table, Consumer<Location.Entry> listed) {
    this(new TableFileIo(table, Optional.empty(), listed));
  }

  private TableEngine(TableFileIo files) {
    super(files);
    this.files = files;
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
      @Override
      public void writeParquetFileAtomically(
          String path, CloseableIterator<FilteredColumnarBatch> data) throws IOException {
        // Kernel closes its stream after a failure too, so closing must not be what publishes.
        files
            .locate(path)
            .create(
                out ->
                    new DefaultParquetHandler(files.writingTo(out))
                        .writeParquetFileAtomically(path, data));
      }
    };
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }
}
