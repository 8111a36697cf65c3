package io.tealrun.internal.maintenance;

import io.tealrun.StorageException;
import io.tealrun.VacuumResult;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.FolderIdentity;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.LogListing;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.result.ImmutableVacuumResult;
import io.tealrun.internal.storage.Location.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The files in a table's folder that a vacuum has no need of, and their deletion. */
final class Sweep {
  /** The newest version whose files are accounted for. */
  private TableSnapshot seen;

  private final DeltaTable table;
  private final Instant abandonedSince;
  private final TableFolder folder;

  /** By their paths in the folder. */
  private final Map<String, Entry> unneeded;

  /** Those that no commit names, but that a running write may own. */
  private final Map<String, Entry> inFlight = new TreeMap<>();

  /**
   * Lists the folder.
   *
   * @param needed paths as the log spells them
   * @param abandonedSince a write that has been silent since this is dead
   */
  Sweep(TableSnapshot snapshot, LogListing log, Set<String> needed, Instant abandonedSince) {
    this.seen = snapshot;
    this.table = snapshot.table();
    this.abandonedSince = abandonedSince;
    this.folder = attempt(table, () -> new TableFolder(snapshot));
    this.unneeded = attempt(table, () -> folder.filesOtherThan(needed));
    inFlight.putAll(unneeded);
    inFlight.keySet().removeIf(path -> folder.isIdleSince(path, abandonedSince));
    // A recent file is known not to be in flight only if it has been committed.
    if (!inFlight.isEmpty()) {
      History.pathsUsedAfter(log.versionAt(abandonedSince), snapshot)
          .forEach(path -> inFlight.remove(attempt(table, () -> DataFile.decoded(path))));
    }
    unneeded.keySet().removeAll(inFlight.keySet());
  }

  int size() {
    return unneeded.size();
  }

  /** Spares whatever the commits since the listing have brought back. */
  void spareUsedUpTo(TableSnapshot latest) {
    Set<String> used = History.pathsUsedAfter(seen.version(), latest);
    seen = latest;
    Set<String> others = attempt(() -> folder.filesOtherThan(used)).keySet();
    unneeded.keySet().retainAll(others);
    inFlight.keySet().retainAll(others);
  }

  /**
   * {@code recentFolders} is whether a partition's empty folder goes even if it was just in use.
   */
  void delete(boolean recentFolders) {
    attempt(
        () -> {
          FolderIdentity.delete(seen, unneeded.values());
          folder.deleteChecksums(unneeded.keySet());
          folder.deleteEmptyFolders(
              unneeded.keySet(),
              path ->
                  folder.isIdleSince(path, abandonedSince)
                      || (recentFolders && !TableFolder.isStaging(path)));
          return unneeded;
        });
  }

  /** Deletes files of the log or of task state. */
  void deleteRecords(List<Entry> records) {
    attempt(
        () -> {
          FolderIdentity.delete(seen, records);
          return records;
        });
  }

  /** The paths of the files that were spared for a running write, and are still there. */
  List<String> leftInFlight() {
    return inFlight.entrySet().stream()
        .filter(file -> attempt(file.getValue().location()::status).isPresent())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Tells of its own files, and of these of the log or of task state. */
  VacuumResult result(boolean dryRun, List<Entry> records) {
    Map<String, Entry> files = new TreeMap<>(unneeded);
    int prefix = table.location().url().length() + 1;
    records.forEach(file -> files.put(file.location().url().substring(prefix), file));
    return new ImmutableVacuumResult(
        table.name(),
        dryRun,
        List.copyOf(files.keySet()),
        files.values().stream().mapToLong(Entry::size).sum());
  }

  <T> T attempt(DeltaTable.LogReader<T> step) {
    return attempt(table, step);
  }

  private static <T> T attempt(DeltaTable table, DeltaTable.LogReader<T> step) {
    try {
      return step.read();
    } catch (IOException | IllegalArgumentException e) {
      throw new StorageException("Cannot vacuum table " + table.name() + ": " + e, e);
    }
  }
}
