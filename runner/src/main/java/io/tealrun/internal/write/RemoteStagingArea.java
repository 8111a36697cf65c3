package io.tealrun.internal.write;

import io.tealrun.Transfer;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Transfers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;

/** Writes into the file cache and uploads from there, so that the files need no download later. */
record RemoteStagingArea(DeltaTable table, CacheLease lease, Transfers transfers)
    implements StagingArea {
  @Override
  public Path newWorkFolder() throws IOException {
    return lease.newFolder();
  }

  @Override
  public String partitionFolder(String wanted) {
    return wanted;
  }

  @Override
  public void place(Map<Path, DataFile> files) throws IOException {
    transfers.run(
        Transfer.Direction.UPLOAD,
        table.name(),
        files.entrySet().stream()
            .map(
                file ->
                    new Transfers.Piece(
                        file.getValue().size(),
                        () -> {
                          Location.Entry remote = file.getValue().entry(table.location());
                          remote.location().upload(file.getKey());
                          lease.adopt(remote, file.getKey());
                        }))
            .toList());
  }

  @Override
  public void makeDurable(Collection<DataFile> files) {
    // A store has done so by the time that it accepts an upload.
  }

  /** The lease deletes its folders. */
  @Override
  public void clearWork() {}
}
