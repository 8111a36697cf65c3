package io.tealrun.internal.write;

import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.result.ImmutableWriteResult;
import io.tealrun.internal.util.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A query's rows that are staged, from their checks to their commit. */
record StagedWrite(QueryWrite write, Transaction transaction, StagedRows staged) {
  void check() {
    if (write.request.options().checks().isEmpty()) {
      return;
    }
    RowWriter writer = transaction.writer(staged.definition());
    LakehouseSession session = transaction.session();
    session.followUp(
        writer.sql(
            "CREATE TEMP VIEW " + RowChecks.RESULT + " AS FROM " + writer.view(staged.result())),
        session.duckdb()::keep);
    var subject =
        new RowChecks.Subject(
            session,
            staged.definition().columns(),
            staged.queryRows(),
            () -> writer.view(filesAfter()));
    write
        .request
        .checks()
        .run(subject, "Nothing was committed to " + transaction.table().name() + ".");
  }

  private List<DataFile> filesAfter() {
    Set<DataFile> removed = new HashSet<>(staged.removed());
    Stream<DataFile> staying =
        write.replacesTable()
            ? Stream.empty()
            : transaction.readAllRows().stream().filter(file -> !removed.contains(file));
    return Stream.concat(staying, transaction.staged().stream()).toList();
  }

  boolean changesNothing() {
    return transaction.base().isPresent()
        && !write.replacesTable()
        && transaction.staged().isEmpty()
        && staged.removed().isEmpty()
        && staged.definition().equals(transaction.base().get().definition());
  }

  Change changeAfter(Optional<TableSnapshot> parent) {
    if (!parent.equals(transaction.base()) && parent.flatMap(write::whyNeedless).isPresent()) {
      throw new ConflictException(transaction.table().name());
    }
    List<DataFile> removed = write.removed(parent, staged);
    return new Change(
        staged.definition(),
        transaction.staged(),
        removed,
        note(removed),
        write.batches(parent, transaction));
  }

  WriteResult resultAt(TableSnapshot committed) {
    return new ImmutableWriteResult(
        transaction.table().name(),
        committed.version(),
        StagedRows.rowsIn(staged.result()),
        DataFile.bytesIn(transaction.staged()),
        committed.definition().columns(),
        Optional.empty());
  }

  private CommitNote note(List<DataFile> removed) {
    Map<String, String> parameters = new HashMap<>(write.request.author().notes());
    parameters.putAll(write.request.author().supervisor().commitNotes(write.request));
    parameters.putAll(write.parameters());
    parameters.put("partitionBy", Json.print(staged.definition().partitionColumns()));
    List<DataFile> added = transaction.staged();
    Map<String, Long> metrics = new HashMap<>();
    metrics.put("numFiles", (long) added.size());
    metrics.put("numOutputRows", StagedRows.rowsIn(added));
    metrics.put("numOutputBytes", DataFile.bytesIn(added));
    metrics.put("numRemovedFiles", (long) removed.size());
    metrics.putAll(staged.metrics());
    return new CommitNote(
        write.operation(),
        parameters,
        metrics,
        write.onlyAdds() && !transaction.dependsOnOwnRows());
  }
}
