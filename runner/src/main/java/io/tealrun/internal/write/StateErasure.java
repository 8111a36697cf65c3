package io.tealrun.internal.write;

import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.Map;

/** Takes the values of rows out of a table's task state, before its history is erased. */
public final class StateErasure {
  private StateErasure() {}

  /** Commits nothing for a table that follows no changes and has taken no events. */
  public static TableOperation.Prepared<TableSnapshot> prepare(Transaction transaction) {
    TableSnapshot base = transaction.base().orElseThrow();
    boolean changed = transaction.changes().restate();
    for (KeyedState.Kind kind : KeyedState.Kind.values()) {
      for (String name : Batches.statesNamed(kind.prefix(), base)) {
        KeyedState.erase(transaction, kind, name);
        changed = true;
      }
    }
    return changed
        ? TaskState.commitAlone(transaction, Map.of(), committed -> committed)
        : new TableOperation.Unchanged<>(base);
  }
}
