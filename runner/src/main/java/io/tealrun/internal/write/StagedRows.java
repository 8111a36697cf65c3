package io.tealrun.internal.write;

import io.tealrun.ChangedRows;
import io.tealrun.WriteResult;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.ComputedColumn.Identity;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableProperties;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.result.ImmutableWriteResult;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What an operation has prepared for its commit, beside the files that its transaction has staged.
 *
 * @param result the staged files that hold its own rows, not those carried over
 * @param removed the files that the commit takes out, unless it takes out all
 * @param queryRows how many rows its query returned, or its statement applied to
 * @param changed empty if it deals in whole files alone
 * @param checkedRows a query of the rows that checks look at, unless those are its result
 * @param changesState whether it has put rows in a task state, which is reason enough to commit
 */
record StagedRows(
    TableDefinition definition,
    List<DataFile> result,
    List<DataFile> removed,
    long queryRows,
    Optional<ChangedRows> changed,
    Optional<String> checkedRows,
    boolean changesState) {

  /** Below this many rows, or this many for each changed one, copying is not worth a word. */
  private static final long MANY_COPIED = 100_000;

  private static final long COPIED_FOR_EACH_CHANGE = 20;

  StagedRows(
      TableDefinition definition,
      List<DataFile> result,
      List<DataFile> removed,
      long queryRows,
      Optional<ChangedRows> changed,
      Optional<String> checkedRows) {
    this(definition, result, removed, queryRows, changed, checkedRows, /* changesState= */ false);
  }

  /** New rows and no more. */
  static StagedRows of(TableDefinition definition, List<DataFile> files) {
    return new StagedRows(
        definition, files, List.of(), rowsIn(files), Optional.empty(), Optional.empty());
  }

  static long rowsIn(List<DataFile> written) {
    return written.stream().mapToLong(file -> file.storedRows().orElseThrow()).sum();
  }

  StagedRows ofQuery(long rows, Optional<String> checked) {
    return new StagedRows(definition, result, removed, rows, changed, checked, changesState);
  }

  StagedRows changingState(boolean changes) {
    return new StagedRows(definition, result, removed, queryRows, changed, checkedRows, changes);
  }

  StagedRows withDefinition(TableDefinition newDefinition) {
    return new StagedRows(
        newDefinition, result, removed, queryRows, changed, checkedRows, changesState);
  }

  /** Identity marks that have only caught up with the rows are not worth a commit. */
  boolean changesNothing(Transaction transaction) {
    return !changesState
        && transaction.staged().isEmpty()
        && removed.isEmpty()
        && transaction
            .base()
            .filter(base -> Identity.keepingMarks(base.definition(), definition).equals(definition))
            .isPresent();
  }

  private long copiedRows(Transaction transaction) {
    return rowsIn(transaction.staged()) - rowsIn(result);
  }

  /** What the history says of it, under the names that Spark has for that operation. */
  Map<String, Long> metrics(Transaction transaction, Operation operation, List<DataFile> takenOut) {
    List<DataFile> added = transaction.staged();
    Map<String, Long> metrics = new HashMap<>();
    metrics.put("numFiles", (long) added.size());
    metrics.put("numOutputBytes", DataFile.bytesIn(added));
    metrics.put("numRemovedFiles", (long) takenOut.size());
    if (operation == Operation.WRITE || operation == Operation.MERGE) {
      metrics.put("numOutputRows", rowsIn(operation == Operation.MERGE ? added : result));
    }
    ChangedRows rows = changed.orElse(null);
    if (rows == null) {
      return metrics;
    }
    metrics.put("numDeletionVectorsAdded", (long) transaction.staging().withVectors().size());
    if (operation == Operation.MERGE) {
      metrics.put("numTargetRowsInserted", rows.inserted());
      metrics.put("numTargetRowsUpdated", rows.updated());
      metrics.put("numTargetRowsDeleted", rows.deleted());
      metrics.put("numTargetRowsCopied", copiedRows(transaction));
    } else {
      metrics.put(
          operation == Operation.UPDATE ? "numUpdatedRows" : "numDeletedRows",
          rows.updated() + rows.deleted());
      metrics.put("numCopiedRows", copiedRows(transaction));
    }
    return metrics;
  }

  Change change(
      Transaction transaction,
      CommitNote note,
      List<DataFile> takenOut,
      Map<String, Long> batches) {
    Staging staging = transaction.staging();
    return new Change(definition, staging.added(), takenOut, note, batches, staging.changeFiles());
  }

  /** Also tells the author if deletion vectors would have spared much work. */
  WriteResult resultAt(Transaction transaction, TableSnapshot committed) {
    long copied = copiedRows(transaction);
    long changes = changed.orElse(ChangedRows.NONE).total();
    String table = transaction.table().name();
    if (copied >= Math.max(MANY_COPIED, COPIED_FOR_EACH_CHANGE * changes)
        && !definition.enables(TableProperties.DELETION_VECTORS)) {
      transaction.advise(
          String.format(
              Locale.ROOT,
              "%,d rows were copied in order to change %,d. If all readers of the table know deletion vectors, spare that with: ALTER TABLE %s SET TBLPROPERTIES ('%s' = 'true')",
              copied,
              changes,
              table,
              TableProperties.DELETION_VECTORS));
    }
    return new ImmutableWriteResult(
        table,
        committed.version(),
        rowsIn(result),
        DataFile.bytesIn(transaction.staged()),
        committed.definition().columns(),
        Optional.empty(),
        changed);
  }
}
