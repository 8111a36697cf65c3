package io.tealrun.internal.write;

import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.ConcurrentWriteException;
import io.tealrun.StorageException;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.LogCut;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.util.Retry;
import java.time.Duration;
import java.util.Optional;

/**
 * Commits what a {@link Transaction} has prepared. When another writer takes the next version, it
 * moves on to the latest, provided that no commit in between could have changed the rows that the
 * transaction read or has taken a file that it removes.
 *
 * @param <R> what the operation tells its caller
 */
final class CommitRace<R> {
  private static final Retry RACES =
      new Retry(DeltaTable.MAX_RACES, Duration.ofMillis(5), Duration.ofMillis(40), /* jitter= */ 1);

  private final Transaction transaction;
  private final TableOperation.Ready<R> ready;
  private final long begun;
  private final DeltaTable table;
  private final Lakehouse lakehouse;
  private boolean lost;

  /** The latest version on which the work is known to be valid. */
  private Optional<TableSnapshot> parent;

  /** {@code begun} is the {@link System#nanoTime} at which the transaction began. */
  CommitRace(Transaction transaction, TableOperation.Ready<R> ready, long begun) {
    this.transaction = transaction;
    this.ready = ready;
    this.begun = begun;
    this.table = transaction.table();
    this.lakehouse = transaction.sessions().lakehouse();
    this.parent = transaction.base();
  }

  Transaction transaction() {
    return transaction;
  }

  R run() {
    return RACES.get(this::runOnce, ConflictRetry.INTERRUPTED);
  }

  private R runOnce() {
    Optional<TableSnapshot> committed = tryToCommit(nextChange());
    if (committed.isPresent()) {
      return ready.resultAt().apply(committed.get());
    }
    lost = true;
    throw Retry.after(
        new ConcurrentWriteException(
            "Other writers committed to %s first, %s times in a row. Nothing was committed."
                .formatted(table.name(), DeltaTable.MAX_RACES)));
  }

  private Change nextChange() {
    try {
      if (lost) {
        parent = Optional.of(rebase());
      }
      return changeAfter(parent);
    } catch (StorageException e) {
      transaction.checkNotSweptAway(e);
      throw e;
    }
  }

  /** The latest version, if the work that was valid on {@code parent} is valid on it too. */
  private TableSnapshot rebase() {
    TableSnapshot latest = table.latest().orElseThrow(() -> new ConflictException(table.name()));
    transaction.author().supervisor().checkParent(transaction.name(), latest);
    Conflicts conflicts = transaction.conflicts();
    conflicts.checkInheritedReads(latest);
    if (parent.isEmpty()
        || !latest.acceptsFilesOf(parent.get())
        || conflicts.changedRowsRead(parent.get(), latest)) {
      throw new ConflictException(table.name());
    }
    return latest;
  }

  /**
   * @throws ConflictException if the work is not valid on that version
   */
  Change changeAfter(Optional<TableSnapshot> version) {
    Change change = ready.changeAfter().apply(version);
    if (!version.equals(transaction.base()) && !version.orElseThrow().holds(change.removed())) {
      throw new ConflictException(table.name());
    }
    checkName();
    return transaction.withStates(change, version);
  }

  private void checkName() {
    if (parent.isEmpty() && new StoredViews(lakehouse).current(transaction.name()).isPresent()) {
      throw StoredViews.notATable(transaction.name());
    }
  }

  /**
   * While a new table waits to be published, a view may take its name, or its schema come to be a
   * shortcut.
   */
  void checkPlace() {
    checkName();
    if (parent.isEmpty()) {
      lakehouse.checkNoShortcutTo(transaction.name(), table, Optional.empty());
    }
  }

  /** Empty if another writer took the version. */
  private Optional<TableSnapshot> tryToCommit(Change change) {
    try {
      Optional<TableSnapshot> committed =
          lakehouse
              .draft()
              .map(draft -> StagedCommit.stage(draft, this, parent, change))
              .orElseGet(() -> table.commit(parent, change));
      if (committed.isPresent()) {
        parent.ifPresentOrElse(
            snapshot -> LogCut.checkNotCutAfter(snapshot, begun),
            () -> lakehouse.noteCreated(transaction.name(), committed.get()));
        transaction.keepFiles();
        transaction.author().reads().ifPresent(ReadSet::noteCommit);
      }
      return committed;
    } catch (CommitOutcomeUnknownException | Error e) {
      transaction.keepFiles();
      throw e;
    }
  }
}
