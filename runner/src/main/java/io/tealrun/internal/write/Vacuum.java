package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.LogListing;
import io.tealrun.internal.delta.Retention;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.VacuumHorizon;
import io.tealrun.internal.storage.Location.Entry;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One vacuum: deletes the files that no retained version needs and no running write owns. */
final class Vacuum {
  private final TableSnapshot snapshot;
  private final DeltaTable table;
  private final Staging staging;
  private final VacuumOptions options;
  private final Instant now = Instant.now();
  private final Retention retention;

  /** Versions that were current after this stay readable. */
  private final Instant retainedSince;

  /** A write that has been silent since this is dead. */
  private final Instant abandonedSince;

  Vacuum(TableSnapshot snapshot, Staging staging, VacuumOptions options) {
    this.snapshot = snapshot;
    this.table = snapshot.table();
    this.staging = staging;
    this.options = options;
    this.retention = Retention.of(snapshot);
    this.retainedSince = ago(options.retention().orElse(retention.files()));
    this.abandonedSince = earlier(retainedSince, ago(Retention.WRITE_IN_FLIGHT));
  }

  /** Empty if the table was replaced or redefined meanwhile. */
  Optional<VacuumResult> run() {
    if (retainedSince.isAfter(ago(retention.files())) && !options.allowsShortRetention()) {
      throw new TealrunException(
          "Cannot vacuum table "
              + table.name()
              + ". It retains versions for "
              + retention.files().toHours()
              + " hours, and less would break queries that rely on that. To do so anyway, pass --allow-short-retention or call allowShortRetention().");
    }
    try {
      return vacuum();
    } catch (IOException | IllegalArgumentException e) {
      throw new TealrunException("Cannot vacuum table " + table.name() + ": " + e, e);
    }
  }

  private Optional<VacuumResult> vacuum() throws IOException {
    var folder = new TableFolder(snapshot);
    var log = new LogListing(snapshot);
    long oldestKept = log.versionAt(retainedSince);
    Map<String, Entry> doomed = unneeded(folder, log, oldestKept);
    List<Entry> expired = expired(log);
    if (!options.isDryRun()) {
      if (!doomed.isEmpty() && !announce(folder, oldestKept, doomed)) {
        return Optional.empty();
      }
      Parallel.forEach(doomed.values(), file -> file.location().delete());
      folder.deleteEmptyFolders(doomed.keySet(), abandonedSince);
      Parallel.forEach(expired, file -> file.location().delete());
    }
    int prefix = table.location().url().length() + 1;
    expired.forEach(file -> doomed.put(file.location().url().substring(prefix), file));
    return Optional.of(
        new VacuumResult(
            table.name(),
            options.isDryRun(),
            List.copyOf(doomed.keySet()),
            doomed.values().stream().mapToLong(Entry::size).sum()));
  }

  private Map<String, Entry> unneeded(TableFolder folder, LogListing log, long oldestKept)
      throws IOException {
    // Commits are read, and not only tombstones, since checkpoints drop those as they expire.
    Set<String> needed = new HashSet<>(VacuumHorizon.pathsChangedAfter(oldestKept, snapshot));
    needed.addAll(log.tombstonesAfter(retainedSince));
    snapshot.files().forEach(file -> needed.add(file.path()));
    Map<String, Entry> files = folder.filesOtherThan(needed);

    // A recent file is known not to be in flight only if it has been committed.
    if (!files.keySet().stream().allMatch(path -> folder.isIdleSince(path, abandonedSince))) {
      Set<String> committed =
          VacuumHorizon.pathsChangedAfter(log.versionAt(abandonedSince), snapshot).stream()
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

  /** Commits the vacuum, and reprieves whatever the commits that came first have brought back. */
  private boolean announce(TableFolder folder, long oldestKept, Map<String, Entry> doomed)
      throws IOException {
    Optional<TableSnapshot> announced =
        Conflicts.commit(
            table,
            staging,
            Optional.of(snapshot),
            parent -> VacuumHorizon.announcing(parent.orElseThrow(), oldestKept, doomed.size()),
            latest -> latest.acceptsFilesOf(snapshot));
    if (announced.isPresent()) {
      Set<String> since = VacuumHorizon.pathsChangedAfter(snapshot.version(), announced.get());
      doomed.keySet().retainAll(folder.filesOtherThan(since).keySet());
    }
    return announced.isPresent();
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
