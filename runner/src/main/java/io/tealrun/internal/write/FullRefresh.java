package io.tealrun.internal.write;

import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.WriteRules;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides what becomes of a table's rows when a full refresh gives its task all the rows of a
 * source again.
 */
record FullRefresh(WriteRequest request, Transaction transaction) {

  /**
   * Has the write start the table anew, unless rows would be lost that no task could load again.
   */
  void prepare() {
    Mode mode = request.options().mode();
    if (!request.author().supervisor().refreshes()
        || !transaction.changes().areRead()
        || transaction.base().isEmpty()
        || isUnderWay()) {
      return;
    } else if (mode != Mode.APPEND && mode != Mode.MERGE) {
      return;
    } else if (request.newFiles().isPresent()) {
      throw new TealrunException(
          "%s: A full refresh would lose the rows of the files that %s has taken. Nothing was committed. If those files are still there, empty the table with TRUNCATE, and run the task again."
              .formatted(request.author().task(), request.table()));
    }
    TableSnapshot base = transaction.base().get();
    Optional<CommitInfo> other = otherWriter(base);
    if (other.isEmpty()) {
      WriteRules.checkRowsReplaceable(base, base.definition());
      transaction.startAnew();
      advise("it replaced the table's rows");
    } else if (mode == Mode.MERGE) {
      advise(
          "it merged all rows again and deleted none that the source has lost, because version %s of the table is another writer's"
              .formatted(other.get().version()));
    } else {
      throw new TealrunException(
          "%s: A full refresh would replace the rows of %s, but version %s is another writer's, whose rows would be lost. Nothing was committed. If they may go, empty the table with TRUNCATE, and run the task again."
              .formatted(request.author().task(), request.table(), other.get().version()));
    }
  }

  /** Whether the table has been started anew in this run already. */
  private boolean isUnderWay() {
    List<ChangeOffsets.Offset> stored = transaction.changes().stored();
    return !stored.isEmpty() && stored.stream().allMatch(transaction.changes()::isOfThisRun);
  }

  /** The last commit that gave the table rows other than from changes. */
  private Optional<CommitInfo> otherWriter(TableSnapshot base) {
    Set<String> followers = new HashSet<>(Set.of(ChangeOffsets.ownName(request.author().task())));
    transaction.changes().stored().forEach(offset -> followers.add(offset.task()));
    for (CommitInfo commit :
        (Iterable<CommitInfo>) History.inEffect(base, new CommitCache())::iterator) {
      if (commit.mayAddRows()
          && !followers.contains(ChangeOffsets.ownName(commit.parameter(Author.TASK).orElse("")))) {
        return Optional.of(commit);
      } else if (commit.isOverwrite()) {
        break;
      }
    }
    return Optional.empty();
  }

  private void advise(String remark) {
    request.author().supervisor().advise(remark);
  }
}
