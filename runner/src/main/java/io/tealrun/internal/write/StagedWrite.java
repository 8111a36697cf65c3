package io.tealrun.internal.write;

import io.tealrun.WriteResult;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.util.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** A query's rows that are staged, from their checks to their commit. */
record StagedWrite(
    QueryWrite write,
    Transaction transaction,
    StagedRows staged,
    Quarantine quarantine,
    KnownUnique unique,
    RowOrigin origin) {

  StagedWrite(
      QueryWrite write,
      Transaction transaction,
      StagedRows staged,
      Quarantine quarantine,
      RowOrigin origin) {
    this(
        write,
        transaction,
        staged,
        quarantine,
        new KnownUnique(transaction, staged, write.replacesTable()),
        origin);
  }

  /** Runs the checks, whose warnings become advice. */
  void check() {
    if (quarantine.rows() > 0 && staged.queryRows() == 0) {
      refuseToEmptyTable();
    }
    quarantine.notice().ifPresent(transaction::advise);
    RowChecks checks = write.request.checks().judging();
    if (checks.checks().isEmpty()) {
      return;
    }
    RowWriter writer = transaction.writer(staged.definition());

    var subject =
        new RowChecks.Subject(
            transaction.session(),
            staged.definition().columns(),
            staged.queryRows(),
            () -> writer.view(unique.filesAfter()),
            Optional.of(write.request.table()),
            staged.definition().schema(),
            unique);
    String consequence = "Nothing was committed to " + transaction.table().name() + ".";
    checks
        .judge(subject, transaction.engine().search(checks, subject, staged), consequence)
        .forEach(transaction::advise);
  }

  /**
   * A rival's rows count too. That every new row is bad tells of a broken source or check, and not
   * of an empty table.
   */
  private void refuseToEmptyTable() {
    if (!removedFrom(transaction.base()).isEmpty()) {
      throw quarantine.leavesNoRows();
    } else if (replacesRows()) {
      transaction.conflicts().dependOnAllRows();
    }
  }

  private List<DataFile> removedFrom(Optional<TableSnapshot> parent) {
    return replacesRows() ? parent.map(TableSnapshot::files).orElse(List.of()) : staged.removed();
  }

  /** A batch that changes no row is still recorded, or loading it again could undo a later one. */
  boolean changesNothing() {
    return !replacesRows()
        && staged.changesNothing(transaction)
        && (write.request.batch().isEmpty() || queryRows() == 0)
        // A resumed run has to see that the append is done, or it would quarantine its rows again.
        && !(write.onlyAdds() && quarantine.rows() > 0);
  }

  String whyUnchanged() {
    if (staged.queryRows() == 0) {
      return quarantine.rows() == 0 ? "the query returned no rows" : "no row passed the checks";
    }
    return write.request.options().insertOnly()
        ? "the table has every key already"
        : "the table has these rows already";
  }

  /** How many rows the query returned, the quarantined ones included. */
  long queryRows() {
    return staged.queryRows() + quarantine.rows();
  }

  private boolean replacesRows() {
    return write.replacesTable() || transaction.startsAnew();
  }

  /** Whether another writer has done the same work since the transaction began. */
  private boolean isOvertakenIn(TableSnapshot parent) {
    Function<TableSnapshot, Optional<OptionalLong>> load =
        snapshot ->
            write.request.batch().map(id -> new BatchOwners(write.request, snapshot).loadedAt());
    return write.whyNeedless(parent).isPresent()
        || (write.request.batch().isPresent()
            && !load.apply(parent).equals(transaction.base().flatMap(load)));
  }

  Change changeAfter(Optional<TableSnapshot> parent) {
    if (!parent.equals(transaction.base()) && parent.filter(this::isOvertakenIn).isPresent()) {
      throw new ConflictException(transaction.table().name());
    }

    List<DataFile> removed = removedFrom(parent);
    return staged.change(
        transaction, note(removed), removed, write.batches(parent, transaction, origin));
  }

  WriteResult resultAt(TableSnapshot committed) {
    return staged.resultAt(transaction, committed);
  }

  private CommitNote note(List<DataFile> removed) {
    Map<String, String> parameters = new HashMap<>(write.request.author().notes());
    parameters.putAll(write.request.author().supervisor().commitNotes(write.request));
    parameters.putAll(write.parameters());
    parameters.putAll(quarantine.notes());
    parameters.putAll(unique.notes());
    if (transaction.startsAnew()) {
      parameters.put("mode", "Overwrite");
    } else if (write.onlyAdds() && staged.changed().isPresent()) {
      parameters.put(BatchReload.BATCH_FILES, String.valueOf(staged.result().size()));
    }
    parameters.put("partitionBy", Json.print(staged.definition().partitionColumns()));
    Map<String, Long> metrics = staged.metrics(transaction, write.operation(), removed);
    if (write.operation() == Operation.MERGE) {
      metrics.put("numSourceRows", staged.queryRows());
    }
    return new CommitNote(
        write.operation(),
        parameters,
        metrics,
        write.onlyAdds() && !replacesRows() && !transaction.dependsOnOwnRows());
  }
}
