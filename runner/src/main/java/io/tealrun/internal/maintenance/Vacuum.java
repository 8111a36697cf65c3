package io.tealrun.internal.maintenance;

import io.tealrun.TealrunException;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.LogListing;
import io.tealrun.internal.delta.Retention;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.VacuumHorizon;
import io.tealrun.internal.storage.Location.Entry;
import io.tealrun.internal.write.StateReader;
import io.tealrun.internal.write.TableOperation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One vacuum: deletes the files that no retained version needs and no running write owns. */
final class Vacuum {
  private final TableSnapshot snapshot;
  private final DeltaTable table;
  private final VacuumOptions options;
  private final Map<String, String> notes;
  private final Instant now = Instant.now();
  private final Retention retention;

  /** Versions that were current after this stay readable. */
  private final Instant retainedSince;

  /** A write that has been silent since this is dead. */
  private final Instant abandonedSince;

  /** {@code notes} are what its commit says of its author. */
  Vacuum(TableSnapshot snapshot, VacuumOptions options, Map<String, String> notes) {
    this.snapshot = snapshot;
    this.table = snapshot.table();
    this.options = options;
    this.notes = notes;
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
              + " hours, and less would break queries that rely on that. To do so anyway, pass --allow-short-retention, call allowShortRetention() or say ALLOW SHORT RETENTION after HOURS.");
    }
    var log = new LogListing(snapshot);
    long oldestKept = log.versionAt(retainedSince);
    // Commits are read, and not only tombstones, since checkpoints drop those as they expire.
    Set<String> needed = History.pathsNeededFrom(oldestKept, snapshot);
    needed.addAll(log.tombstonesAfter(retainedSince));
    var sweep = new Sweep(snapshot, log, needed, abandonedSince);
    List<Entry> expired = new ArrayList<>(expired(log));
    expired.addAll(sweep.attempt(() -> UnneededState.find(snapshot, log.oldestVersion(), states)));
    if (options.isDryRun() || sweep.size() == 0) {
      return new TableOperation.Unchanged<>(delete(sweep, expired));
    }
    return new TableOperation.Ready<>(
        parent -> VacuumHorizon.announcing(parent.orElseThrow(), oldestKept, sweep.size(), notes),
        announced -> {
          sweep.spareUsedUpTo(announced);
          return delete(sweep, expired);
        });
  }

  private VacuumResult delete(Sweep sweep, List<Entry> expired) {
    if (!options.isDryRun()) {
      sweep.delete(/* recentFolders= */ false);
      sweep.deleteRecords(expired);
    }
    return sweep.result(options.isDryRun(), expired);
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
