package io.tealrun.internal.maintenance;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.TealrunException;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumResult;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.LogCut;
import io.tealrun.internal.delta.LogListing;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.Retention;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.VacuumHorizon;
import io.tealrun.internal.storage.Location.Entry;
import io.tealrun.internal.write.StateReader;
import io.tealrun.internal.write.TableOperation;
import io.tealrun.internal.write.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A vacuum that keeps the newest version alone and cuts the log there, so that the folder holds no
 * value of a row that is gone. Deleted rows and dropped columns must have been purged first.
 */
final class Erasure implements TableOperation<Erasure.Outcome> {
  /** What it deleted, and what it had to leave. */
  record Outcome(VacuumResult deleted, Sweep sweep) {
    /** Throws if the folder still has files that no commit up to {@code latest} names. */
    VacuumResult checked(TableSnapshot latest) {
      sweep.spareUsedUpTo(latest);
      List<String> left = sweep.leftInFlight();
      if (!left.isEmpty()) {
        throw new TealrunException(
            "The history of %s is erased, but a write that is running, or was killed in the last %s hours, has files in its folder, such as %s. They may hold erased values. Erase again when that write has ended or that time has passed."
                .formatted(deleted.table(), Retention.WRITE_IN_FLIGHT.toHours(), left.get(0)));
      }
      return deleted;
    }
  }

  private final Map<String, String> notes;

  /** {@code notes} are what its commits say of their author. */
  Erasure(Map<String, String> notes) {
    this.notes = notes;
  }

  /** Refuses before anything is changed. */
  static void check(TableSnapshot base, VacuumOptions options) {
    DeltaTable table = base.table();
    if (options.isDryRun() || options.retention().isPresent()) {
      throw new TealrunException(
          refusal(table)
              + "That keeps only the newest version, and takes neither a retention nor a dry run.");
    } else if (Retention.of(base).log().isEmpty()) {
      throw new TealrunException(
          refusal(table)
              + "Its log is never to be cleaned, by delta.enableExpiredLogCleanup or the feature checkpointProtection.");
    } else if (table.location().resolve(TableFolder.LOG).isLink()) {
      throw new TealrunException(refusal(table) + "Its log is a symbolic link.");
    }
    table.checkpoints().checkUndamaged(base);
  }

  private static String refusal(DeltaTable table) {
    return "Cannot erase the history of table " + table.name() + ". ";
  }

  @Override
  public Prepared<Outcome> prepare(Transaction transaction) {
    TableSnapshot base = transaction.base().orElseThrow();
    if (base.files().stream().anyMatch(file -> file.deletionVector().isPresent())) {
      throw new ConcurrentWriteException(
          refusal(base.table()) + "Another writer has just deleted rows. Run it again.");
    }
    var sweep =
        new Sweep(
            base,
            new LogListing(base),
            History.pathsNeededFrom(base.version(), base),
            Instant.now().minus(Retention.WRITE_IN_FLIGHT));
    Map<String, String> said = new HashMap<>(notes);
    said.putAll(LogCut.notes());
    return new Ready<>(
        latest -> {
          TableSnapshot parent = latest.orElseThrow();
          // Only the commits that are about to go tell which batches other engines have freed.
          return VacuumHorizon.announcing(parent, base.version(), sweep.size(), said)
              .recording(Batches.of(parent).withoutEndedStates().recordedAfter(parent));
        },
        first -> erase(sweep, first, transaction.stateReader()));
  }

  /** The log goes last: it is how a second try would know that recent files were committed. */
  private static Outcome erase(Sweep sweep, TableSnapshot first, StateReader states) {
    sweep.spareUsedUpTo(first);
    sweep.delete(/* recentFolders= */ true);
    List<Entry> records =
        new ArrayList<>(sweep.attempt(() -> UnneededState.find(first, first.version(), states)));
    sweep.deleteRecords(records);
    records.addAll(sweep.attempt(() -> LogCut.at(first)));
    return new Outcome(sweep.result(/* dryRun= */ false, records), sweep);
  }

  /** The commit that ends it, after which no reader holds on to a version read from the old log. */
  Prepared<TableSnapshot> end() {
    var note = new CommitNote(Operation.VACUUM_END, notes, Map.of(), /* blindAppend= */ false);
    return new Ready<>(
        parent -> new Change(parent.orElseThrow().definition(), List.of(), List.of(), note),
        committed -> committed);
  }
}
