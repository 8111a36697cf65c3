package io.tealrun.internal.delta;

import io.tealrun.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What one commit does to a table.
 *
 * @param definition the table's definition afterwards
 * @param transactions the versions to record, by transaction identifier
 */
public record Change(
    TableDefinition definition,
    List<DataFile> added,
    List<DataFile> removed,
    CommitNote note,
    Map<String, Long> transactions) {
  /** The last moment of the year 9999. No retention of identifiers reaches one of this date. */
  private static final long FAR_FUTURE = 253_402_300_799_999L;

  public Change(
      TableDefinition definition, List<DataFile> added, List<DataFile> removed, CommitNote note) {
    this(definition, added, removed, note, Map.of());
  }

  /** The same change, with these versions to record in place of its own. */
  public Change recording(Map<String, Long> versions) {
    return new Change(definition, added, removed, note, versions);
  }

  /** False if the rows are only rearranged. */
  boolean changesData() {
    return note.operation().changesRows();
  }

  /** Whether the user has said anew what the whole table is to hold. */
  boolean restatesAllRows() {
    return note.operation() == Operation.RESTORE
        || ("Overwrite".equals(note.parameters().get("mode"))
            && !note.parameters().containsKey("predicate"));
  }

  /** The actions that record it, apart from any change of definition. */
  List<Action> actions() {
    long now = System.currentTimeMillis();
    List<Action> actions = new ArrayList<>();
    // Where identifiers expire, Spark drops one without lastUpdated at once.
    transactions.forEach(
        (id, version) ->
            actions.add(
                new Action(
                    Action.Type.TRANSACTION,
                    Json.object()
                        .put("appId", id)
                        .put("version", version)
                        .put("lastUpdated", Batches.mayExpire(id) ? now : FAR_FUTURE))));
    removed.forEach(file -> actions.add(FileActions.remove(file, changesData(), now)));
    added.forEach(file -> actions.add(FileActions.add(file, changesData())));
    return actions;
  }
}
