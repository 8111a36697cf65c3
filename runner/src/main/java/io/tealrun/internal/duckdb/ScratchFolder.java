package io.tealrun.internal.duckdb;

import static java.util.Objects.requireNonNull;

import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A private folder in the temporary folder. Its process holds a lock on a file in it, which the
 * system drops when the process dies: that is how a later one knows that it may delete the folder.
 */
final class ScratchFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchFolder.class);
  private static final String PREFIX = "tealrun-scratch-";
  private static final String LOCK = "in-use";

  /** A process must not probe its own locks: closing any handle on a file releases them. */
  private static final String OWN_PREFIX =
      PREFIX
          + ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().map(Instant::toEpochMilli).orElse(0L)
          + "-";

  private final Path path;
  private final FileChannel lock;

  ScratchFolder() throws IOException {
    path = Files.createTempDirectory(OWN_PREFIX);
    Path unlocked = path.resolve(LOCK + ".new");
    lock = FileChannel.open(unlocked, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      // Named only once it is locked, so that nobody takes a new folder for an abandoned one.
      if (lock.tryLock() != null) {
        Files.move(unlocked, path.resolve(LOCK));
      }
      deleteAbandoned(path);
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("Cannot look for abandoned folders beside {}", path, e);
    }
  }

  Path path() {
    return path;
  }

  private static synchronized void deleteAbandoned(Path own) throws IOException {
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(requireNonNull(own.getParent()), PREFIX + "*")) {
      for (Path folder : folders) {
        try {
          if (isAbandoned(folder, own)) {
            LocalLocation.deleteTree(folder);
          }
        } catch (IOException | UncheckedIOException | OverlappingFileLockException e) {
          LOG.debug("Leaving {} alone", folder, e);
        }
      }
    }
  }

  private static boolean isAbandoned(Path folder, Path own) throws IOException {
    if (String.valueOf(folder.getFileName()).startsWith(OWN_PREFIX)
        || !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
        || !Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
      return false;
    }
    try (FileChannel probe = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
      return probe.tryLock() != null;
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
      LocalLocation.deleteTree(path);
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Cannot delete {}", path, e);
    }
  }
}
