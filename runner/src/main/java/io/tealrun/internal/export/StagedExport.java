package io.tealrun.internal.export;

import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.TemporaryFiles;
import io.tealrun.internal.util.Uninterrupted;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * An export's files in a local folder, which wait for their turn at the destination. That may
 * change until then.
 */
record StagedExport(ExportDestination destination, Path staging, boolean isDryRun)
    implements Draft.Write {
  /** Takes the lock only to confirm a refusal, since another export may be half-way. */
  @Override
  public void check() {
    try {
      publisher();
    } catch (TealrunException refusal) {
      if (isDryRun) {
        throw refusal;
      }
      whenLocked(lock -> publisher());
    }
  }

  @Override
  public void publish() {
    whenLocked(this::publishUnder);
  }

  private void publishUnder(ExportLock lock) {
    ExportPublisher publisher = publisher();
    try {
      publisher.publish(lock::checkLease);
      lock.checkHeld();
    } catch (IOException e) {
      throw new StorageException(
          "Publishing to %s failed, so it may hold both earlier and new files. Run the export again. %s"
              .formatted(destination.location().url(), e),
          e);
    }
  }

  /** The wait can be cancelled. Like a commit, the work finishes once it has begun. */
  private void whenLocked(Consumer<ExportLock> work) {
    try {
      ExportLock lock = ExportLock.acquire(destination);
      Uninterrupted.run(
          () -> {
            try (lock) {
              if (lock.wasAbandoned()) {
                deleteTemporaryFiles();
              }
              work.accept(lock);
            } catch (IOException e) {
              throw destination.failure(e);
            }
          });
    } catch (IOException e) {
      throw destination.failure(e);
    }
  }

  /** The last holder may only have stood still. Without these files it has none to put in place. */
  private void deleteTemporaryFiles() throws IOException {
    TemporaryFiles.deleteFor(destination.ownFolder(), destination.manifest().name());
    if (destination.isFolder()) {
      deleteTemporaryFilesUnder(destination.location());
    } else {
      TemporaryFiles.deleteFor(destination.parent(), destination.name());
    }
  }

  private static void deleteTemporaryFilesUnder(Location folder) throws IOException {
    for (Location.Entry entry : folder.list()) {
      if (TemporaryFiles.isTemporary(entry.location().name())) {
        entry.location().delete();
      } else if (entry.isFolder()
          && entry.location().name().contains("=")
          && !entry.location().isLink()) {
        deleteTemporaryFilesUnder(entry.location());
      }
    }
  }

  private ExportPublisher publisher() {
    try {
      destination.requireNoTable();
      return new ExportPublisher(destination, staging);
    } catch (IOException e) {
      throw destination.failure(e);
    }
  }
}
