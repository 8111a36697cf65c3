package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.WriteRules;
import io.tealrun.internal.scan.ExactKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes out the rows of a batch's earlier load, so that appending it again repeats none. */
record BatchReload(Transaction transaction, long loadedAt) {
  /** How many of a commit's new files hold its batch. Any others hold rows that it carried over. */
  static final String BATCH_FILES = "batchFiles";

  /** Empty unless the table has the batch, which only a full refresh loads again. */
  static Optional<BatchReload> of(WriteRequest request, Transaction transaction) {
    if (transaction.startsAnew() || request.batch().isEmpty()) {
      return Optional.empty();
    }
    return transaction
        .base()
        .flatMap(base -> new BatchOwners(request, base).loadedAt().stream().boxed().findAny())
        .map(version -> new BatchReload(transaction, version));
  }

  StagedRows replaceWith(StagedRows newRows, List<Field> sortBy) {
    TableSnapshot base = transaction.base().orElseThrow();
    WriteRules.checkRowsReplaceable(base, newRows.definition());
    List<CommitInfo> commits = History.after(loadedAt - 1, base);
    if (commits.size() <= base.version() - loadedAt) {
      throw refusal("the log no longer tells which they are");
    }
    List<DataFile> loaded = appendedBy(commits.get(commits.size() - 1));
    RowWriter writer = transaction.writer(newRows.definition());
    RowChanges changes = deleting(writer, loaded, commits);
    StagedRows staged = new RowChangeWriter(transaction, changes, sortBy).stage();
    if (staged.changed().orElseThrow().deleted() < StagedRows.rowsIn(loaded)
        && commits.stream().anyMatch(CommitInfo::mayUpdateRows)) {
      throw refusal("some may have been updated since");
    }
    return staged.ofQuery(newRows.queryRows(), Optional.empty());
  }

  private List<DataFile> appendedBy(CommitInfo commit) {
    long count = commit.parameter(BATCH_FILES).map(Long::parseLong).orElse(Long.MAX_VALUE);
    return History.filesWrittenAt(transaction.base().orElseThrow(), commit.version()).stream()
        .limit(count)
        .toList();
  }

  /**
   * The paths that appends have written since a row of the batch may have been deleted. An equal
   * row in them is not the batch's.
   */
  private Set<String> appendedAfterDeletes(List<CommitInfo> newestFirst) {
    long firstDelete =
        newestFirst.stream()
            .filter(commit -> commit.changesRows() && !commit.isAppend() && !commit.isAlteration())
            .mapToLong(CommitInfo::version)
            .min()
            .orElse(Long.MAX_VALUE);
    return newestFirst.stream()
        .filter(commit -> commit.version() > firstDelete && commit.isAppend())
        .flatMap(commit -> appendedBy(commit).stream())
        .map(DataFile::path)
        .collect(toSet());
  }

  /** Rows that have left their first files, as by a compaction, are found by their values. */
  private RowChanges deleting(RowWriter writer, List<DataFile> loaded, List<CommitInfo> commits) {
    Set<String> paths = loaded.stream().map(DataFile::path).collect(toSet());
    Map<Boolean, List<DataFile>> isLoaded =
        transaction.readAllRows().stream()
            .collect(Collectors.partitioningBy(file -> paths.contains(file.path())));
    List<DataFile> inPlace = requireNonNull(isLoaded.get(true));
    inPlace.forEach(file -> paths.remove(file.path()));
    List<DataFile> moved = loaded.stream().filter(file -> paths.contains(file.path())).toList();
    Set<String> later = moved.isEmpty() ? Set.of() : appendedAfterDeletes(commits);
    List<DataFile> others = requireNonNull(isLoaded.get(false));
    var changes =
        new RowChanges(
            writer, others.stream().filter(file -> !later.contains(file.path())).toList(), inPlace);
    if (others.size() - changes.files().size() < later.size()) {
      throw refusal("some may have been deleted since, and equal rows added");
    }

    if (moved.stream().anyMatch(file -> !file.isStoredIn(writer.table()))) {
      throw refusal("a vacuum has deleted the files that told which they are");
    } else if (!moved.isEmpty()) {
      String row =
          changes.columns().fields().stream()
              .map(column -> ExactKey.of(identifier(column.name()), column.type()))
              .collect(joining(", ", "row(", ") AS tealrun__row"));
      changes.add(
          writer.sql(
              """
          SELECT %1$s%2$s FROM (SELECT %2$s, %3$s FROM %4$s) t
          JOIN (SELECT %3$s, count(*) AS times FROM %5$s GROUP BY 1) b ON t.tealrun__row IS NOT DISTINCT FROM b.tealrun__row
          QUALIFY row_number() OVER (PARTITION BY t.tealrun__row) <= times"""
                  .formatted(
                      RowChanges.having(RowChanges.Action.DELETE),
                      RowChanges.POSITION,
                      row,
                      changes.target(),
                      writer.view(moved))));
    }
    return changes;
  }

  private TealrunException refusal(String why) {
    return new TealrunException(
        "%s: Loading the batch again has to take out the rows that it gave %s at version %s, but %s. Nothing was committed. Delete them, and load it under another batch id."
            .formatted(transaction.author().task(), transaction.table().name(), loadedAt, why));
  }
}
