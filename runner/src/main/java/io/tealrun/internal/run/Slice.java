package io.tealrun.internal.run;

import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.ComputedColumn;
import io.tealrun.internal.lineage.DisjointWrite;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.sql.FixedColumns;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.util.Digest;
import io.tealrun.internal.util.Json;
import io.tealrun.internal.write.WriteRequest;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The rows of its table that a write is proved to keep to: those with certain values in certain
 * columns. Two slices of the same columns with other values have no row in common. An iteration's
 * commit notes its slice, by which a changed-only run tells that it left another's alone.
 *
 * @param columns the digest of the columns' names and of the kinds of their values
 * @param values the digest of the values
 */
record Slice(String columns, String values) {
  private static final String NOTE = "slice";
  private static final String FORMAT = "1";

  /**
   * Each commit of a sibling can make a write that replaces rows start again, as when they share a
   * file. With this many under way, it meets at most six of them and their compactions, which is
   * within what {@link ConflictRetry} allows.
   */
  private static final int MOST_REPLACING = 4;

  /** With any other option, a write may depend on the rest of its table or on task state. */
  private static final Set<String> ORDER_FREE =
      Set.of(
          "timestamp_ntz",
          "partition_by",
          "sort_by",
          "properties",
          "description",
          "columns",
          "key",
          "insert_only",
          "where",
          "batch_id",
          "renamed_from",
          "alongside");

  private record Family(Loop loop, WriteOptions options, String columns) {}

  static Optional<Slice> of(WriteRequest write) {
    Map<String, String> fixed = new TreeMap<>();
    WriteOptions options = write.options();
    if (followsChanges(write)) {
      return Optional.empty();
    } else if (options.mode() == Mode.REPLACE_WHERE) {
      fixed.putAll(FixedColumns.ofPredicate(write.where().orElseThrow()));
    } else if (options.mode() == Mode.MERGE && !options.deleteMissing()) {
      fixed.putAll(fixedKey(write));
    }
    Map<String, String> kinds = new TreeMap<>(fixed);
    kinds.replaceAll((column, value) -> value.substring(0, value.indexOf(':')));
    return fixed.isEmpty()
        ? Optional.empty()
        : Optional.of(new Slice(Digest.of(Json.print(kinds)), Digest.of(Json.print(fixed))));
  }

  /** The columns of a write's key that its query gives one value, with those values. */
  static Map<String, String> fixedKey(WriteRequest write) {
    Map<String, String> fixed =
        new TreeMap<>(
            FixedColumns.ofQuery(write.script().get(write.script().size() - 1).statement()));
    fixed.keySet().retainAll(write.options().key().stream().map(Names::fold).toList());
    return fixed;
  }

  /** What its commit says of it. */
  Map<String, String> notes() {
    return Map.of(NOTE, String.join(":", FORMAT, columns, values));
  }

  /** Tells the commits that have touched none of the rows which a write keeps to. */
  static Predicate<CommitInfo> apartFrom(WriteRequest write) {
    String own = write.author().notes().get(NOTE);
    if (own == null) {
      return commit -> false;
    }
    String sameColumns = own.substring(0, own.lastIndexOf(':') + 1);
    return commit ->
        commit
            .parameter(NOTE)
            .filter(other -> other.startsWith(sameColumns) && !other.equals(own))
            .isPresent();
  }

  /** How a step of a loop may change places with its other iterations; empty if it may not. */
  static Optional<DisjointWrite> disjoint(
      Step step, TaskLineage lineage, Loop.Turn turn, Lakehouse lakehouse) {
    WriteRequest write = step.request().orElse(null);
    if (write == null || !isOrderFree(write, lineage) || step.mayFollowChanges(lineage)) {
      return Optional.empty();
    }
    BooleanSupplier ready = () -> takesAnyOrder(lakehouse, write.table());
    if (write.options().mode() == Mode.APPEND) {
      return Optional.of(
          new DisjointWrite(
              new Family(turn.outermost(), write.options(), ""),
              String.valueOf(turn.number()),
              Integer.MAX_VALUE,
              ready));
    }
    return of(write)
        .map(
            slice ->
                new DisjointWrite(
                    new Family(turn.outermost(), write.options(), slice.columns),
                    slice.values,
                    MOST_REPLACING,
                    ready));
  }

  private static boolean isOrderFree(WriteRequest write, TaskLineage lineage) {
    return lineage.unknown().isEmpty()
        && !lineage.reads().contains(write.table())
        && write.newFiles().isEmpty()
        && WriteOptions.declared().stream()
            .allMatch(
                option ->
                    ORDER_FREE.contains(option.name()) || write.options().get(option).isEmpty());
  }

  /** Such a write has task state, and in a full refresh replaces all rows. */
  static boolean followsChanges(WriteRequest write) {
    return write.statements().stream()
        .anyMatch(statement -> statement.words().contains(References.CHANGES));
  }

  /**
   * The write that creates a table decides its columns, and identity values follow the order of
   * commits.
   */
  private static boolean takesAnyOrder(Lakehouse lakehouse, TableName table) {
    try {
      return lakehouse
          .table(table)
          .latest()
          .filter(
              snapshot ->
                  snapshot.definition().schema().fields().stream()
                      .noneMatch(
                          field ->
                              ComputedColumn.of(field).orElse(null)
                                  instanceof ComputedColumn.Identity))
          .isPresent();
    } catch (TealrunException reportedByTheWrite) {
      return false;
    }
  }
}
