package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.Batch;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the tasks that have loaded a write's batch id into its table. Batches go by a task's name,
 * so this tells a task that has been renamed, which must not load one again, from one that is new.
 */
public final class BatchOwners {
  private final WriteRequest write;
  private final Batch own;
  private final TableSnapshot table;

  /** For a write that has a batch id. */
  public BatchOwners(WriteRequest write, TableSnapshot table) {
    this.write = write;
    this.own = Batch.of(write.batch().orElseThrow()).orElseThrow();
    this.table = table;
  }

  /** The name under which a write records its batch, if it has one. */
  public static Optional<String> nameOf(WriteRequest write) {
    return write.batch().flatMap(Batch::of).map(Batch::task);
  }

  /** The commit that loaded a batch, if the table holds the batch and its log the commit. */
  public static Optional<CommitInfo> loadOf(String identifier, TableSnapshot table) {
    long version = Batches.of(table).loadedAt(identifier).orElse(Long.MAX_VALUE);
    return History.newestFirst(table, new CommitCache())
        .takeWhile(commit -> commit.version() >= version)
        .filter(commit -> commit.version() == version)
        .findFirst();
  }

  /** The last version that loaded the batch, under the task's name or one that it has had. */
  OptionalLong loadedAt() {
    Batches batches = Batches.of(table);
    return Stream.concat(Stream.of(own), namesakes().filter(this::isFormer))
        .flatMapToLong(batch -> batches.loadedAt(batch.identifier()).stream())
        .max();
  }

  /**
   * Why the write is needless, if it has loaded its batch under an earlier name. Throws if it may
   * have done so.
   *
   * @param isListed whether the pipeline has a task of a name that may load batches into the table
   */
  public Optional<String> whyNeedless(BatchOrigin origin, Predicate<String> isListed) {
    if (namesakes().findAny().isEmpty()) {
      return Optional.empty();
    }
    OptionalLong loaded = loadedAt();
    if (loaded.isPresent()) {
      return write.author().supervisor().refreshes()
          ? Optional.empty()
          : Optional.of("the batch was loaded at version " + loaded.getAsLong());
    }
    Optional<Batch> unexplained =
        namesakes()
            .filter(other -> !TaskNames.anyMeans(write.options().alongside(), other.task()))
            .filter(other -> !isListed.test(other.task()) && !takesTurnsWith(other.task()))
            .filter(other -> Batches.of(table).loadedAt(other.identifier()).isPresent())
            .filter(
                other -> loadOf(other.identifier(), table).filter(origin::isUnrelatedTo).isEmpty())
            .findFirst();
    if (unexplained.isPresent()) {
      throw new QueryException(
          "Task %1$s has loaded the same batch id into %2$s, and %3$s may be that task under a new name. Nothing was committed. If it is, say renamed_from: %1$s. If it is another task, say alongside: %1$s."
              .formatted(unexplained.get().task(), write.table(), own.task()));
    }
    return Optional.empty();
  }

  private boolean isFormer(Batch other) {
    return TaskNames.anyMeans(write.options().renamedFrom(), other.task());
  }

  /** The batches with the same id of other tasks. A write outside a task has no name to change. */
  private Stream<Batch> namesakes() {
    return table.transactions().keySet().stream()
        .filter(identifier -> identifier.endsWith(own.digest()))
        .sorted()
        .flatMap(identifier -> Batch.of(identifier).stream())
        .filter(other -> !other.equals(own) && !other.task().isEmpty());
  }

  /** Whether both have loaded some id, and the other has gone on after this task began. */
  private boolean takesTurnsWith(String other) {
    Map<String, Long> ours = versionsOf(own.task());
    Map<String, Long> theirs = versionsOf(other);
    return !Collections.disjoint(ours.keySet(), theirs.keySet())
        && Collections.max(theirs.values()) > Collections.min(ours.values());
  }

  /** The versions that loaded a task's batches, by their digests. */
  private Map<String, Long> versionsOf(String task) {
    Map<String, Long> versions = new HashMap<>();
    table
        .transactions()
        .forEach(
            (identifier, version) ->
                Batch.of(identifier)
                    .filter(batch -> version >= 0 && batch.task().equals(task))
                    .ifPresent(batch -> versions.put(batch.digest(), version)));
    return versions;
  }
}
