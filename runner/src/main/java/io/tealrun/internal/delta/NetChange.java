package io.tealrun.internal.delta;

import io.tealrun.ChangedRows;
import io.tealrun.internal.delta.ColumnHistory.Reading;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * The files that hold the rows by which a {@link Branch} may differ from the version that it
 * branched off. Where a file is in both, a deletion vector hides all rows that are too.
 *
 * @param earlier the later columns, as they are found in the {@code lost} files
 * @param fits whether the later types hold every earlier value exactly
 * @param rowsUpdated how many rows the commits between them say that they updated
 */
public record NetChange(
    TableDefinition before,
    TableSnapshot after,
    TableDefinition earlier,
    boolean fits,
    List<DataFile> lost,
    List<DataFile> gained,
    long rowsUpdated) {

  /** {@code start} is empty for a new table. */
  public static NetChange between(Optional<TableSnapshot> start, TableSnapshot after) {
    if (start.isEmpty()) {
      return new NetChange(
          TableDefinition.empty(),
          after,
          after.definition(),
          /* fits= */ true,
          List.of(),
          after.files(),
          0);
    }
    DeltaTable table = after.table();
    TableSnapshot before = start.get();
    FileDifference files =
        FileDifference.between(
            table,
            after.lacking(before.files()),
            before.lacking(after.files()).stream().map(DataFile::withoutBounds).toList());
    List<Long> versions =
        LongStream.rangeClosed(before.version() + 1, after.version()).boxed().toList();
    Reading reading = readingOf(before.definition(), after, versions);
    long updated = versions.stream().mapToLong(version -> rowsUpdatedIn(table, version)).sum();
    return new NetChange(
        before.definition(),
        after,
        reading.definition(),
        reading.obstacle().isEmpty(),
        files.lost(),
        files.gained(),
        updated);
  }

  /** Follows the last columns back through each commit that changed them. */
  private static Reading readingOf(
      TableDefinition first, TableSnapshot after, List<Long> versions) {
    DeltaTable table = after.table();
    List<LoggedCommit> commits =
        versions.stream()
            .map(version -> table.reading(() -> LoggedCommit.read(table, version)))
            .filter(commit -> commit.definition().isPresent())
            .toList();
    var reading =
        new Reading(
            ColumnHistory.reading(after.definition().schema(), after.definition()),
            Optional.empty());
    for (int i = commits.size() - 1; i >= 0; i--) {
      reading =
          ColumnHistory.before(
              commits.get(i),
              i == 0 ? first : commits.get(i - 1).definition().orElseThrow(),
              reading);
    }
    return reading;
  }

  private static long rowsUpdatedIn(DeltaTable table, long version) {
    return table
        .reading(() -> CommitInfo.read(table, version))
        .flatMap(commit -> commit.entry(Instant.EPOCH).changedRows())
        .map(ChangedRows::updated)
        .orElse(0L);
  }

  /** What a column of the later version was in the earlier one; empty if it is new. */
  public Optional<Field> sourceOf(Field column) {
    String stored = earlier.schema().field(column.name()).orElseThrow().physicalName();
    return before.schema().fields().stream()
        .filter(old -> old.physicalName().equalsIgnoreCase(stored))
        .findFirst();
  }
}
