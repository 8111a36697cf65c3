package io.tealrun.internal.write;

import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.delta.Branch;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.ScanFilter;
import java.util.List;
import java.util.Optional;

/** A transaction's commit to a {@link Branch}, which waits for the end of its run. */
final class StagedCommit implements Draft.Write {
  private final Transaction transaction;
  private final Branch branch;
  private final long version;
  private boolean mayBePublished;

  private StagedCommit(Transaction transaction, Branch branch, long version) {
    this.transaction = transaction;
    this.branch = branch;
    this.version = version;
  }

  /** Commits a change to the draft's branch. Empty if another task took the version. */
  static Optional<TableSnapshot> stage(
      Draft draft,
      Transaction transaction,
      TableOperation.Ready<?> ready,
      Optional<TableSnapshot> parent,
      Change change) {
    Branch branch = draft.branchOf(transaction.table()).orElseThrow();
    ScanFilter read = transaction.rowsRead();
    // Parallel tasks have to be staged in the order of their versions.
    synchronized (branch) {
      Optional<TableSnapshot> committed = transaction.table().commit(parent, change);
      if (committed.isPresent()) {
        var staged = new StagedCommit(transaction, branch, committed.get().version());
        branch.add(
            committed.get(),
            change,
            (latest, rivals) -> staged.rebased(ready, read, latest, rivals));
        draft.stage(transaction.author().step(), staged);
      }
      return committed;
    }
  }

  /**
   * The change that can follow others' commits, if any. The transaction's session has ended by now.
   */
  private Optional<Change> rebased(
      TableOperation.Ready<?> ready, ScanFilter read, TableSnapshot latest, List<DataFile> rivals) {
    transaction.author().supervisor().checkParent(transaction.name(), latest);
    try (Session duckdb = transaction.sessions().database().session()) {
      return read.select(duckdb, latest.definition(), rivals).isEmpty()
          ? Optional.of(transaction.changeAfter(ready, Optional.of(latest)))
          : Optional.empty();
    } catch (ConflictException e) {
      return Optional.empty();
    }
  }

  @Override
  public void check() {
    transaction.checkPlace();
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
