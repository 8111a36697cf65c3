package io.tealrun.internal.write;

import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.Optional;
import java.util.function.Function;

/**
 * One kind of change to a table, such as an append or a restore. {@link Transaction#run} has it
 * prepared and commits it.
 *
 * @param <R> what it tells its caller
 */
public interface TableOperation<R> {
  /** Reads and stages all that it needs. It is called again if a conflict undoes that work. */
  Prepared<R> prepare(Transaction transaction);

  /** The outcome of preparing. */
  sealed interface Prepared<R> {}

  /** There is nothing to commit. */
  record Unchanged<R>(R result) implements Prepared<R> {}

  /**
   * A change that is ready to be committed.
   *
   * @param changeAfter gives the commit that follows a parent: the transaction's base, or a later
   *     version that left alone what the transaction read. It throws a {@link ConflictException} if
   *     the work is no longer valid there
   */
  record Ready<R>(
      Function<Optional<TableSnapshot>, Change> changeAfter, Function<TableSnapshot, R> resultAt)
      implements Prepared<R> {}
}
