package io.tealrun.internal.write;

import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.delta.Branch;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.ScanFilter;
import java.util.Optional;

/** A transaction's commit to a {@link Branch}, which waits for the end of its run. */
final class StagedCommit implements Draft.Write {
  private final CommitRace<?> race;
  private final Transaction transaction;
  private final Branch branch;
  private final long version;
  private boolean mayBePublished;

  private StagedCommit(CommitRace<?> race, Branch branch, long version) {
    this.race = race;
    this.transaction = race.transaction();
    this.branch = branch;
    this.version = version;
  }

  /** Commits a change to the draft's branch. Empty if another task took the version. */
  static Optional<TableSnapshot> stage(
      Draft draft, CommitRace<?> race, Optional<TableSnapshot> parent, Change change) {
    Transaction transaction = race.transaction();
    Branch branch = draft.branchOf(transaction.table()).orElseThrow();
    Branch.Read read = readOf(transaction);
    // Parallel tasks have to be staged in the order of their versions.
    synchronized (branch) {
      Optional<TableSnapshot> committed = transaction.table().commit(parent, change);
      if (committed.isPresent()) {
        var staged = new StagedCommit(race, branch, committed.get().version());
        branch.add(committed.get(), change, read, staged::rebased);
        draft.stage(transaction.author().step(), staged);
      }
      return committed;
    }
  }

  /** A write that changes nothing has no commit, but the run's other writes may rely on that. */
  static void stageRead(Draft draft, Transaction transaction) {
    if (transaction.base().isPresent()) {
      draft.branchOf(transaction.table()).ifPresent(branch -> branch.dependOn(readOf(transaction)));
    }
  }

  /** The read outlives the transaction's session, so it opens one of its own to judge files. */
  private static Branch.Read readOf(Transaction transaction) {
    ScanFilter rows = transaction.conflicts().rowsUsed();
    Optional<TableDefinition> definition = transaction.base().map(TableSnapshot::definition);
    Database database = transaction.sessions().database();
    return files -> {
      try (Session duckdb = database.session()) {
        return !rows.select(duckdb, definition.orElseThrow(), files).isEmpty();
      }
    };
  }

  /** The change that can follow others' commits, if any. */
  private Optional<Change> rebased(TableSnapshot latest) {
    transaction.author().supervisor().checkParent(transaction.name(), latest);
    try {
      return Optional.of(race.changeAfter(Optional.of(latest)));
    } catch (ConflictException e) {
      return Optional.empty();
    }
  }

  @Override
  public void check() {
    race.checkPlace();
    branch.check(version);
  }

  @Override
  public void publish() {
    try {
      branch.publishNext();
    } catch (CommitOutcomeUnknownException | Error e) {
      mayBePublished = true;
      throw e;
    }
  }

  @Override
  public void discard() {
    if (!mayBePublished) {
      transaction.discardFiles();
    }
  }
}
