package io.tealrun.internal.maintenance;

import io.tealrun.OptimizeResult;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.result.ImmutableOptimizeResult;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.RowWriter;
import io.tealrun.internal.write.TableOperation;
import io.tealrun.internal.write.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Rewrites small files as fewer, larger ones. It reads no row that matters to its outcome, so it
 * conflicts only with a commit that removes one of those files.
 *
 * @param planner groups a table's files into those to rewrite together
 * @param notes what its commit says of itself
 */
record Compact(
    Function<List<DataFile>, List<List<DataFile>>> planner,
    SortOrder order,
    Map<String, String> notes)
    implements TableOperation<OptimizeResult> {
  static Compact fully(SortOrder order, Author author) {
    return new Compact(
        order.columns().isEmpty()
            ? CompactionPlan::full
            : files -> CompactionPlan.sorting(files, order),
        order,
        askedBy(author.noting(order.notes())));
  }

  /** Rewrites the files that hold deleted rows or dropped columns. */
  static Compact purging(Transaction transaction) {
    TableSnapshot base = transaction.base().orElseThrow();
    var scan = new TableScan(base.table().name(), base.table(), base.definition(), base.files());
    Set<DataFile> withDropped = Set.copyOf(transaction.session().filesWithDroppedColumns(scan));
    return new Compact(
        files -> CompactionPlan.purging(files, withDropped),
        SortOrder.NONE,
        askedBy(transaction.author()));
  }

  private static Map<String, String> askedBy(Author author) {
    return author.noting(Map.of("auto", "false")).notes();
  }

  static Compact afterAppend(int smallFiles) {
    return new Compact(
        files -> CompactionPlan.afterAppend(files, smallFiles),
        SortOrder.NONE,
        Map.of("auto", "true"));
  }

  static boolean isDue(TableSnapshot snapshot, int smallFiles) {
    return snapshot.isWorthListing()
        && !CompactionPlan.afterAppend(snapshot.files(), smallFiles).isEmpty();
  }

  @Override
  public Prepared<OptimizeResult> prepare(Transaction transaction) {
    TableSnapshot base = transaction.base().orElseThrow();
    String table = base.table().name();
    List<List<DataFile>> bins = planner.apply(base.files());
    if (bins.isEmpty()) {
      return new Unchanged<>(new ImmutableOptimizeResult(table, base.version(), 0, 0));
    }
    RowWriter writer = transaction.writer(base.definition());
    CompactionPlan.batches(bins).forEach(batch -> writer.copy(batch, order.fields()));
    List<DataFile> removed = bins.stream().flatMap(List::stream).toList();
    List<DataFile> added = order.tagged(transaction.staged());
    var note =
        new CommitNote(
            Operation.OPTIMIZE,
            notes,
            Map.of(
                "numAddedFiles",
                (long) added.size(),
                "numAddedBytes",
                DataFile.bytesIn(added),
                "numRemovedFiles",
                (long) removed.size()),
            /* blindAppend= */ false);
    return new Ready<>(
        parent -> new Change(base.definition(), added, removed, note, Batches.unchanged(parent)),
        committed ->
            new ImmutableOptimizeResult(table, committed.version(), removed.size(), added.size()));
  }
}
