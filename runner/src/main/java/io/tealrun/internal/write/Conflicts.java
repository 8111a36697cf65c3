package io.tealrun.internal.write;

import static java.util.stream.Collectors.toSet;

import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Snapshots;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.UnknownOutcomeException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The one place that decides what a write does when another has committed first. */
public final class Conflicts {
  private static final int MAX_RUNS = 10;
  private static final int FIRST_PAUSE_MILLIS = 5;
  private static final int MAX_DOUBLINGS = 8;
  private static final int MAX_DOUBLINGS_BETWEEN_COMMITS = 4;

  private Conflicts() {}

  /** Runs work until a run gives a result. An empty one means that the table changed under it. */
  public static <T> T rerun(String table, Supplier<Optional<T>> work) {
    for (int run = 1; run <= MAX_RUNS; run++) {
      Optional<T> result = work.get();
      if (result.isPresent()) {
        return result.get();
      }
      pause(run + 1);
    }
    throw new TealrunException(
        "Other writers changed "
            + table
            + " during each of "
            + MAX_RUNS
            + " runs of this task, which depends on it. Nothing was committed. Run it again, or schedule the writers apart.");
  }

  /**
   * Commits staged files after {@code base}, or after any later version that {@code stillValid}
   * accepts. Empty if one is not accepted, and the work has to be done again.
   */
  static Optional<TableSnapshot> commit(
      DeltaTable table,
      Staging staging,
      Optional<TableSnapshot> base,
      Function<Optional<TableSnapshot>, Change> change,
      Predicate<TableSnapshot> stillValid) {
    Optional<TableSnapshot> parent = base;
    // Every lost race is another writer's progress, so this ends when they do.
    for (int losses = 1; ; losses++) {
      Optional<TableSnapshot> committed;
      try {
        committed = table.commit(parent, change.apply(parent));
      } catch (UnknownOutcomeException | Error e) {
        staging.keep();
        throw e;
      }
      if (committed.isPresent()) {
        staging.keep();
        return committed;
      }
      pause(Math.min(losses, MAX_DOUBLINGS_BETWEEN_COMMITS));
      parent = table.latest().filter(stillValid);
      if (parent.isEmpty()) {
        return Optional.empty();
      }
    }
  }

  /**
   * A write needs no second run if its files still fit the table, and either it did not read the
   * table or the rows are still those that it read, in the files that it would remove.
   */
  static boolean canRebase(
      Optional<TableSnapshot> staged,
      TableSnapshot latest,
      Snapshots snapshots,
      WriteRequest request,
      List<DataFile> removed) {
    checkEarlierReads(latest, snapshots);
    if (staged.filter(latest::acceptsFilesOf).isEmpty()
        || batchLoadedAt(latest, request).isPresent()) {
      return false;
    }
    return !snapshots.hasRead(request.table())
        || (LongStream.rangeClosed(staged.orElseThrow().version() + 1, latest.version())
                .noneMatch(version -> History.changesRows(latest.table(), version))
            && canCompact(staged.orElseThrow(), latest, removed));
  }

  /** Rearranging files is safe for as long as they are all in the table, unchanged. */
  static boolean canCompact(TableSnapshot staged, TableSnapshot latest, List<DataFile> removed) {
    Set<List<?>> live = latest.files().stream().map(Conflicts::identity).collect(toSet());
    return latest.acceptsFilesOf(staged)
        && removed.stream().map(Conflicts::identity).allMatch(live::contains);
  }

  static List<?> identity(DataFile file) {
    return List.of(file.path(), file.deletionVector());
  }

  static OptionalLong batchLoadedAt(TableSnapshot snapshot, WriteRequest request) {
    return request
        .batch()
        .map(batch -> Batches.loadedAt(snapshot, batch))
        .orElse(OptionalLong.empty());
  }

  /** Running the write again would not refresh these values, so their holder has to. */
  static void checkEarlierReads(TableSnapshot snapshot, Snapshots snapshots) {
    for (ReadSet reads : snapshots.inherited()) {
      if (reads.outdatedBy(snapshot)) {
        throw new StaleReadException(snapshot.table().name(), reads);
      }
    }
  }

  /** Waits a random, growing time, so that rivals stop colliding. */
  private static void pause(int losses) {
    try {
      Thread.sleep(
          ThreadLocalRandom.current()
              .nextLong((long) FIRST_PAUSE_MILLIS << Math.min(losses, MAX_DOUBLINGS)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TealrunException("The write was interrupted. Nothing was committed.", e);
    }
  }
}
