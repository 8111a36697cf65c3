package io.tealrun.internal.maintenance;

import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.CommitNote;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.write.TableOperation;
import io.tealrun.internal.write.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Repairs what tealrun 0.1.0 left in a table's log that other engines misread. */
final class RepairLog implements TableOperation<TableSnapshot> {
  @Override
  public Prepared<TableSnapshot> prepare(Transaction transaction) {
    TableSnapshot base = transaction.base().orElseThrow();
    if (base.table().checkpoints().needRepair(base)) {
      // Any commit repairs it, and makes a Spark session that has the table open read it afresh.
      return new Ready<>(RepairLog::changeAfter, committed -> committed);
    }
    base.table().checkpoints().repairAll(base);
    return new Unchanged<>(base);
  }

  private static Change changeAfter(Optional<TableSnapshot> parent) {
    var note =
        new CommitNote(
            Operation.OPTIMIZE, Map.of("repair", "true"), Map.of(), /* blindAppend= */ false);
    return new Change(parent.orElseThrow().definition(), List.of(), List.of(), note);
  }
}
