package io.tealrun.internal.write;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.Overlay;
import io.tealrun.internal.storage.Transfers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** How the files that DuckDB writes get into their table's folder. */
interface StagingArea {
  /** {@code id} is the write's, which no other has. */
  static StagingArea of(
      DeltaTable table, LakehouseSession session, Transfers transfers, String id) {
    Optional<Path> folder =
        (table.location() instanceof Overlay overlay ? overlay.layer() : table.location())
            .localPath();
    return folder.isPresent()
        ? new LocalStagingArea(folder.get(), id)
        : new RemoteStagingArea(table, session.lease(), transfers);
  }

  /** An empty local folder for DuckDB to write to. */
  Path newWorkFolder() throws IOException;

  /** How the store spells a partition's folder, given with its final slash. */
  String partitionFolder(String wanted) throws IOException;

  /** Puts each local file where its {@link DataFile} says. */
  void place(Map<Path, DataFile> files) throws IOException;

  /** Waits until files that it has placed would survive a power cut. */
  void makeDurable(Collection<DataFile> files) throws IOException;

  /** Deletes what is left in the work folder. */
  void clearWork() throws IOException;
}
