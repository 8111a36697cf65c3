package io.tealrun.internal.run;

import io.tealrun.Column;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.ConflictRetry;
import io.tealrun.internal.write.Descriptions;
import io.tealrun.internal.write.QuarantineOutbox;
import io.tealrun.internal.write.QueryWrite;
import io.tealrun.internal.write.Transaction;
import io.tealrun.internal.write.WriteRequest;
import java.util.List;

/**
 * Carries out a write in a transaction, and then the compaction that its new files may call for.
 */
public record TableWriter(Sessions sessions) {
  public WriteResult write(WriteRequest planned) {
    WriteRequest request = planned.author().supervisor().beforeWrite(planned);
    QueryWrite write = QueryWrite.of(request);
    var outbox = new QuarantineOutbox(sessions, request.table(), request.author());
    boolean quarantines = QuarantineOutbox.tableOf(request).isPresent();
    WriteResult result =
        ConflictRetry.run(
            request.table().toString(),
            () -> {
              if (quarantines) {
                outbox.deliver();
              }
              return Transaction.runOnce(
                  sessions,
                  request.table(),
                  request.author(),
                  transaction ->
                      outbox
                          .before(
                              EmptiedTable.recreation(request, transaction::base)
                                  .map(QueryWrite::of)
                                  .orElse(write))
                          .prepare(transaction));
            });
    deliverQuarantined(request, write.queryColumns());
    // A compaction would bring a cluster's rows through this machine.
    if (result.committed() && !write.replacesTable() && !request.leavesFilesToCluster()) {
      new Maintenance(sessions, request.author()).compactIfDue(request.table());
    }
    var descriptions = new Descriptions(request.options());
    return !result.committed() && descriptions.areDue(sessions.lakehouse().table(request.table()))
        ? Transaction.run(sessions, request.table(), request.author(), descriptions)
        : result;
  }

  /** Brings a write's quarantine table up to date, if it has one. */
  void deliverQuarantined(WriteRequest request) {
    deliverQuarantined(request, List.of());
  }

  private void deliverQuarantined(WriteRequest request, List<Column> queryColumns) {
    QuarantineOutbox.tableOf(request)
        .ifPresent(
            table -> {
              var outbox = new QuarantineOutbox(sessions, request.table(), request.author());
              if (outbox.deliverOwn()) {
                new Maintenance(sessions, request.author().under(Author.Supervisor.NONE))
                    .compactIfDue(table);
              }
              outbox.createTable(queryColumns);
            });
  }
}
