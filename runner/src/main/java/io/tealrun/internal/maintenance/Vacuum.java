package io.tealrun.internal.maintenance;

import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.FolderIdentity;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.LogListing;
import io.tealrun.internal.delta.Retention;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.VacuumHorizon;
import io.tealrun.internal.result.ImmutableVacuumResult;
import io.tealrun.internal.storage.Location.Entry;
import io.tealrun.internal.write.StateReader;
import io.tealrun.internal.write.TableOperation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One vacuum: deletes the files that no retained version needs and no running write owns. */
final class Vacuum {
  private final TableSnapshot snapshot;
  private final DeltaTable table;

  private final VacuumOptions options;
  private final Instant now = Instant.now();
  private final Retention retention;

  /** Versions that were current after this stay readable. */
  private final Instant retainedSince;

  /** A write that has been silent since this is dead. */
  private final Instant abandonedSince;

  Vacuum(TableSnapshot snapshot, VacuumOptions options) {
    this.snapshot = snapshot;
    this.table = snapshot.table();

    this.options = options;
    this.retention = Retention.of(snapshot);
    this.retainedSince = ago(options.retention().orElse(retention.files()));
    this.abandonedSince = earlier(retainedSince, ago(Retention.WRITE_IN_FLIGHT));
  }

  TableOperation.Prepared<VacuumResult> prepare(StateReader states) {
    table.checkpoints().checkUndamaged(snapshot);
    if (retainedSince.isAfter(ago(retention.files())) && !options.allowsShortRetention()) {
      throw new TealrunException(
          "Cannot vacuum table "
              + table.name()
              + ". It retains versions for "
              + retention.files().toHours()
              + " hours, and less would break queries that rely on that. To do so anyway, pass --allow-short-retention or call allowShortRetention().");
    }
    var folder = attempt(() -> new TableFolder(snapshot));
    var log = new LogListing(snapshot);
    long oldestKept = log.versionAt(retainedSince);
    Map<String, Entry> unneeded = attempt(() -> unneeded(folder, log, oldestKept));
    List<Entry> expired = new ArrayList<>(expired(log));
    expired.addAll(attempt(() -> UnneededState.find(snapshot, log.oldestVersion(), states)));
    if (options.isDryRun() || unneeded.isEmpty()) {
      return new TableOperation.Unchanged<>(attempt(() -> delete(folder, unneeded, expired)));
    }
    return new TableOperation.Ready<>(
        parent -> VacuumHorizon.announcing(parent.orElseThrow(), oldestKept, unneeded.size()),
        announced -> {
          // Spare whatever the commits that came first have brought back.
          Set<String> since = History.pathsChangedAfter(snapshot.version(), announced);
          unneeded.keySet().retainAll(attempt(() -> folder.filesOtherThan(since)).keySet());
          return attempt(() -> delete(folder, unneeded, expired));
        });
  }

  private <T> T attempt(DeltaTable.LogReader<T> step) {
    try {
      return step.read();
    } catch (IOException | IllegalArgumentException e) {
      throw new StorageException("Cannot vacuum table " + table.name() + ": " + e, e);
    }
  }

  private VacuumResult delete(TableFolder folder, Map<String, Entry> files, List<Entry> expired)
      throws IOException {
    if (!options.isDryRun()) {
      FolderIdentity.delete(snapshot, files.values());
      folder.deleteEmptyFolders(files.keySet(), abandonedSince);
      FolderIdentity.delete(snapshot, expired);
    }
    int prefix = table.location().url().length() + 1;
    expired.forEach(file -> files.put(file.location().url().substring(prefix), file));
    return new ImmutableVacuumResult(
        table.name(),
        options.isDryRun(),
        List.copyOf(files.keySet()),
        files.values().stream().mapToLong(Entry::size).sum());
  }

  private Map<String, Entry> unneeded(TableFolder folder, LogListing log, long oldestKept)
      throws IOException {
    // Commits are read, and not only tombstones, since checkpoints drop those as they expire.
    Set<String> needed = new HashSet<>(History.pathsChangedAfter(oldestKept, snapshot));
    needed.addAll(log.tombstonesAfter(retainedSince));
    snapshot.files().forEach(file -> needed.add(file.path()));
    Map<String, Entry> files = folder.filesOtherThan(needed);

    // A recent file is known not to be in flight only if it has been committed.
    if (!files.keySet().stream().allMatch(path -> folder.isIdleSince(path, abandonedSince))) {
      Set<String> committed =
          History.pathsChangedAfter(log.versionAt(abandonedSince), snapshot).stream()
              .map(DataFile::decoded)
              .collect(Collectors.toSet());
      files
          .keySet()
          .removeIf(path -> !committed.contains(path) && !folder.isIdleSince(path, abandonedSince));
    }
    return files;
  }

  private List<Entry> expired(LogListing log) {
    return retention
        .log()
        .filter(time -> !table.location().resolve(TableFolder.LOG).isLink())
        .map(time -> log.expiredAt(earlier(ago(time), abandonedSince)))
        .orElse(List.of());
  }

  private Instant ago(Duration time) {
    return time.compareTo(Duration.between(Instant.EPOCH, now)) > 0
        ? Instant.EPOCH
        : now.minus(time);
  }

  private static Instant earlier(Instant one, Instant other) {
    return one.isBefore(other) ? one : other;
  }
}
