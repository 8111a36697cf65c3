package io.tealrun.internal.storage.azure;

import io.tealrun.internal.storage.FolderMovedException;
import io.tealrun.internal.storage.InDoubtException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.TemporaryFiles;
import io.tealrun.internal.util.Interrupts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** Writes a file under a hidden name, renames it, and learns whether that took effect. */
record AtomicWrite(AzureLocation target, Location.Precondition condition) {
  interface Move {
    Optional<ContainerClient.Renamed> run(ContainerClient container, String from, String to)
        throws IOException;
  }

  /** The content goes to a local file first, so that it can be sent again and compared. */
  Optional<Location.Entry> publish(Location.Content content, Move move) throws IOException {
    List<Location.Entry> published = new ArrayList<>();
    TemporaryFiles.spool(content, local -> uploadAndMove(local, move).ifPresent(published::add));
    return published.stream().findFirst();
  }

  private Optional<Location.Entry> uploadAndMove(Path local, Move move) throws IOException {
    long size = Files.size(local);
    AzureLocation temporary = target.resolve("../" + TemporaryFiles.newName(target.name()));
    try {
      upload(local, temporary);
      condition.check();
    } catch (IOException | RuntimeException failure) {
      discard(temporary, failure);
      throw failure;
    }
    AzureStore.Route from = target.store().route(temporary);
    String to = target.store().route(target).path();
    try {
      return move.run(from.container(), from.path(), to)
          .map(file -> new Location.Entry(target, false, size, file.modified(), file.tag()));
    } catch (IOException failure) {
      Interrupts.runCleared(() -> settle(temporary, local, failure));
      return Optional.empty();
    }
  }

  private static void upload(Path local, AzureLocation temporary) throws IOException {
    try {
      temporary.upload(local);
    } catch (AzureException e) {
      throw e.status() == 404 ? new FolderMovedException(e.toString()) : e;
    }
  }

  /** Returns if the rename took effect after all: any error may follow an answer that was lost. */
  private void settle(AzureLocation temporary, Path local, IOException failure) throws IOException {
    boolean refused =
        failure instanceof AzureException e && (e.status() == 409 || e.status() == 412);
    boolean beaten;
    boolean taken;
    boolean withdrawn;

    try {
      beaten = refused && temporary.status().isPresent();
      // Without its source, a rename still on its way can only fail.
      withdrawn = temporary.deleteIfPresent() || beaten;
      taken = target.status().isPresent();
      if (taken && !beaten && holds(local)) {
        return;
      }
    } catch (IOException unknown) {
      throw new InDoubtException(
          "Cannot learn whether " + target.url() + " was written: " + unknown, failure);
    }
    if (!withdrawn) {
      throw new InDoubtException(
          "the folder of " + target.url() + " was moved as that file was being written", failure);
    }
    // The file that was in the way may have been deleted since.
    boolean wasTaken =
        taken || (beaten && String.valueOf(failure.getMessage()).contains("PathAlreadyExists"));
    throw wasTaken
        ? new FileAlreadyExistsException(target.url(), null, failure.toString())
        : failure;
  }

  private boolean holds(Path local) throws IOException {
    try (InputStream ours = Files.newInputStream(local);
        InputStream stored = Channels.newInputStream(target.open())) {
      return IOUtils.contentEquals(ours, stored);
    }
  }

  private static void discard(Location temporary, Exception failure) {
    try {
      temporary.delete();
    } catch (IOException leftBehind) {
      failure.addSuppressed(leftBehind);
    }
  }
}
