package io.tealrun.internal.files;

import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.CacheLease;
import io.tealrun.internal.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes a session's local copies of files at URLs, and tells the URL of each copy. */
final class RemoteFiles {
  /**
   * The files that a call's paths match. Each is an empty file, until {@code fetcher} copies it.
   */
  record Listing(List<String> patterns, DeferredRead.Fetcher fetcher) {}

  private interface Work<T> {
    T run() throws IOException;
  }

  private final Stores stores;
  private final CacheLease lease;
  private final List<Path> folders = new ArrayList<>();

  RemoteFiles(Stores stores, CacheLease lease) {
    this.stores = stores;
    this.lease = lease;
  }

  /** For each path, the local path or pattern to read in its place. */
  List<String> copy(List<String> paths, FileCopies.Need need, Statement statement) {
    try {
      return copy(paths, need);
    } catch (TealrunException e) {
      throw e.withMessage(statement.place() + ": " + e.getMessage(), e);
    }
  }

  List<String> copy(List<String> paths, FileCopies.Need need) {
    return fetching(paths, () -> new FileCopies(stores, lease, newFolder()).layOut(paths, need));
  }

  /** The paths must not be on web servers, which may give a file only as a whole. */
  Listing list(List<String> paths) {
    FileCopies copies = fetching(paths, () -> new FileCopies(stores, lease, newFolder()));
    // A new folder each time, or DuckDB's own cache could remember a hole that has been filled.
    return new Listing(
        fetching(paths, () -> copies.layOut(paths, FileCopies.Need.NAMES)),
        (files, download) -> fetching(paths, () -> copies.fetch(files, newFolder(), download)));
  }

  /** The text with URLs in place of the paths of copies, and no secret in any URL. */
  String shown(String text) {
    return Mirror.shown(text, folders);
  }

  private Path newFolder() throws IOException {
    Path folder = lease.newFolder();
    folders.add(folder);
    return folder;
  }

  private static <T> T fetching(List<String> paths, Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new StorageException(
          "Cannot fetch "
              + paths.get(0)
              + (paths.size() > 1 ? " and the rest" : "")
              + ": "
              + e.getMessage(),
          e);
    }
  }
}
