package io.tealrun.internal.storage.azure;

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
import org.apache.commons.io.IOUtils;

/** Writes a file under a hidden name, renames it, and learns whether that took effect. */
record AtomicWrite(AzureLocation target) {
  interface Move {
    void run(ContainerClient container, String from, String to) throws IOException;
  }

  /** The content goes to a local file first, so that it can be sent again and compared. */
  void publish(Location.Content content, Move move) throws IOException {
    TemporaryFiles.spool(content, local -> uploadAndMove(local, move));
  }

  private void uploadAndMove(Path local, Move move) throws IOException {
    AzureLocation temporary = target.resolve("../" + TemporaryFiles.newName());
    AzureStore.Route from = target.store().route(temporary);
    String to = target.store().route(target).path();
    try {
      temporary.upload(local);
    } catch (IOException failure) {
      discard(temporary, failure);
      throw failure;
    }
    try {
      move.run(from.container(), from.path(), to);
    } catch (IOException failure) {
      Interrupts.runCleared(() -> settle(temporary, local, failure));
    }
  }

  /** Returns if the rename took effect after all: any error may follow an answer that was lost. */
  private void settle(AzureLocation temporary, Path local, IOException failure) throws IOException {
    boolean refused =
        failure instanceof AzureException e && (e.status() == 409 || e.status() == 412);
    boolean taken;

    try {
      boolean beaten = refused && temporary.status().isPresent();
      temporary.delete(); // Without its source, a rename still on its way can only fail.
      taken = target.status().isPresent();
      if (taken && !beaten && holds(local)) {
        return;
      }
    } catch (IOException unknown) {
      throw new InDoubtException(
          "Cannot learn whether " + target.url() + " was written: " + unknown, failure);
    }
    throw taken ? new FileAlreadyExistsException(target.url(), null, failure.toString()) : failure;
  }

  private boolean holds(Path local) throws IOException {
    try (InputStream ours = Files.newInputStream(local);
        InputStream stored = Channels.newInputStream(target.open())) {
      return IOUtils.contentEquals(ours, stored);
    }
  }

  private static void discard(Location temporary, IOException failure) {
    try {
      temporary.delete();
    } catch (IOException leftBehind) {
      failure.addSuppressed(leftBehind);
    }
  }
}
