package io.tealrun.internal.write;

import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.WriteRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Decides what becomes of a table's rows when a full refresh gives its task all the rows of a
 * source again.
 */
record FullRefresh(WriteRequest request, Transaction transaction) {

  /** Whether the task gets all rows again, for a table that exists. */
  boolean applies() {
    return request.author().supervisor().refreshes()
        && transaction.changes().areRead()
        && transaction.base().isPresent();
  }

  /**
   * Has the write start the table anew, unless rows would be lost that no task could load again.
   */
  void prepare() {
    Mode mode = request.options().mode();
    if (!applies() || isUnderWay() || (mode != Mode.APPEND && mode != Mode.MERGE)) {
      return;
    } else if (request.newFiles().isPresent()) {
      throw new TealrunException(
          "%s: A full refresh would lose the rows of the files that %s has taken. Nothing was committed. If those files are still there, empty the table with TRUNCATE, and run the task again."
              .formatted(request.author().task(), request.table()));
    }
    TableSnapshot base = transaction.base().orElseThrow();
    Optional<String> reason = whyRowsStay();
    if (reason.isEmpty()) {
      WriteRules.checkRowsReplaceable(base, base.definition());
      transaction.conflicts().dependOnAllRows();
      transaction.startAnew();
      transaction.advise("it replaced the table's rows");
    } else if (mode == Mode.MERGE) {
      transaction.advise(
          "it merged all rows again and deleted none that the source has lost, because "
              + reason.get());
    } else {
      throw new TealrunException(
          "%s: A full refresh would replace the rows of %s, but %s, so rows could be lost for good. Nothing was committed. If they may go, empty the table with TRUNCATE, and run the task again."
              .formatted(request.author().task(), request.table(), reason.get()));
    }
  }

  /** Whether a key that the query lacks is one that its source has lost, and no other writer's. */
  boolean givesEveryKey() {
    ChangeOffsets changes = transaction.changes();
    return applies()
        && request.newFiles().isEmpty()
        && changes.otherFollowers().isEmpty()
        && whyRowsStay().isEmpty();
  }

  /** Whether the table has been started anew in this run already. */
  private boolean isUnderWay() {
    List<OffsetState.Offset> stored = transaction.changes().stored();
    return !stored.isEmpty() && stored.stream().allMatch(transaction.changes()::isOfThisRun);
  }

  private Optional<String> whyRowsStay() {
    ChangeOffsets changes = transaction.changes();
    if (request.deleteWhen().isPresent()) {
      return Optional.of("only delete_when deletes, and old events may have been purged");
    } else if (request.options().insertOnly()) {
      return Optional.of("insert_only keeps each key's first row");
    }
    return changes
        .otherWriters()
        .evidence()
        .or(this::followersLeftOut)
        .or(
            () ->
                changes.stored().stream()
                    .filter(changes::isOfThisRun)
                    .findFirst()
                    .map(offset -> "task " + offset.task() + " has kept them in this run"));
  }

  /** Their rows would be missing until they ran again, if they ever did. */
  private Optional<String> followersLeftOut() {
    List<String> others = new ArrayList<>(transaction.changes().otherFollowers());
    others.removeAll(request.author().supervisor().refreshedTasks());
    return others.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "this run leaves out " + String.join(", ", others) + ", whose rows it also holds");
  }
}
