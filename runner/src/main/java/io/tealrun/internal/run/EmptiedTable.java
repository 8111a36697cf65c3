package io.tealrun.internal.run;

import io.tealrun.Mode;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.sql.TableStatement;
import io.tealrun.internal.write.WriteRequest;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A table that an undo would have dropped, had its store been able to, and that nothing has written
 * since. To a write that only creates tables, it counts as absent.
 */
final class EmptiedTable {
  private EmptiedTable() {}

  /**
   * The write that creates the table anew, if {@code write} would pass over such a table or fail.
   */
  static Optional<WriteRequest> recreation(
      WriteRequest write, Supplier<Optional<TableSnapshot>> table) {
    boolean onlyCreates =
        write.options().mode() == Mode.IGNORE
            || write
                .statement()
                .filter(create -> create.action() == TableStatement.Action.CREATE)
                .isPresent();
    return onlyCreates && table.get().filter(EmptiedTable::isOne).isPresent()
        ? Optional.of(overwriting(write))
        : Optional.empty();
  }

  private static boolean isOne(TableSnapshot table) {
    return History.inEffect(table, new CommitCache())
        .filter(commit -> commit.changesRows() && !commit.is(Operation.RESTORE))
        .findFirst()
        .filter(commit -> commit.is(Operation.TRUNCATE))
        .filter(CommitInfo::isOfUndo)
        .isPresent();
  }

  /**
   * If another writer comes first, the write starts again, and then finds a table like any other.
   */
  private static WriteRequest overwriting(WriteRequest write) {
    return write
        .overwriting()
        .skippedIf(table -> isOne(table) ? Optional.empty() : Optional.of("the table exists"));
  }
}
