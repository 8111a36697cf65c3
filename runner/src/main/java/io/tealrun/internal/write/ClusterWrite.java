package io.tealrun.internal.write;

import io.tealrun.Check;
import io.tealrun.Mode;
import io.tealrun.QueryException;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.scan.TableScan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Takes what a cluster computes for a {@link ClusterQuery} into a transaction. */
final class ClusterWrite implements WriteEngine {
  private final Transaction transaction;

  private final ClusterQuery.Job job;

  private ClusterWrite(Transaction transaction, ClusterQuery query) {
    this.transaction = transaction;
    this.job = query.submit(transaction, transaction.staging().clusterFolder());
  }

  /**
   * Makes the view that the request's script reads. Empty unless the cluster is to write the files
   * too.
   */
  static Optional<ClusterWrite> begin(WriteRequest request, Transaction transaction) {
    if (request.cluster().isEmpty()) {
      return Optional.empty();
    }
    boolean writesFiles = request.leavesFilesToCluster();
    if (request.options().mode() == Mode.APPEND
        && BatchReload.of(request, transaction).isPresent()) {
      throw new QueryException(
          "%s: A full refresh cannot append a batch again on Spark. Nothing was committed. Delete its rows, and load it under another batch id."
              .formatted(request.author().task()));
    }
    var write = new ClusterWrite(transaction, request.cluster().get());
    write.define(ClusterQuery.VIEW, writesFiles ? write.job.columns() : write.job.rows());
    return writesFiles ? Optional.of(write) : Optional.empty();
  }

  private void define(String view, TableSnapshot table) {
    transaction.session().defineView(view, TableScan.of(table).as(TableScan.Kind.COPY));
  }

  @Override
  public void stage(QuerySchema query, String converted) {
    List<DataFile> written = job.write(query.definition(), query.given().fields(), query.sortBy());
    transaction.staging().adopt(written);
  }

  /** The cluster has enforced them as it wrote. */
  @Override
  public StagedRows enforceRules(StagedRows staged) {
    return staged;
  }

  @Override
  public Function<Check, Optional<BadRows>> search(
      RowChecks checks, RowChecks.Subject subject, StagedRows staged) {
    return this::badRows;
  }

  private Optional<BadRows> badRows(Check check) {
    return job.check(check, BadRows.EXAMPLES)
        .map(
            failing -> {
              String view = "tealrun__failing_" + failing.examples().table().location().name();
              define(view, failing.examples());
              return BadRows.of(failing.count(), transaction.session().duckdb(), "FROM " + view);
            });
  }
}
