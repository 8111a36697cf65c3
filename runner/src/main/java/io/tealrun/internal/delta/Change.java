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
 * @param changeFiles if there are any, they hold all its changes to rows, for the change data feed
 */
public record Change(
    TableDefinition definition,
    List<DataFile> added,
    List<DataFile> removed,
    CommitNote note,
    Map<String, Long> transactions,
    List<DataFile> changeFiles) {
  /** Where change files are, in the table's folder. */
  public static final String FEED_FOLDER = "_change_data";

  /** The column that a change file has beside the table's own. */
  public static final Field CHANGE_TYPE = Field.of("_change_type", DeltaType.Primitive.STRING);

  /** The last moment of the year 9999. No retention of identifiers reaches one of this date. */
  private static final long FAR_FUTURE = 253_402_300_799_999L;

  public Change(
      TableDefinition definition, List<DataFile> added, List<DataFile> removed, CommitNote note) {
    this(definition, added, removed, note, Map.of());
  }

  public Change(
      TableDefinition definition,
      List<DataFile> added,
      List<DataFile> removed,
      CommitNote note,
      Map<String, Long> transactions) {
    this(definition, added, removed, note, transactions, List.of());
  }

  /** The same change, with these versions to record in place of its own. */
  public Change recording(Map<String, Long> versions) {
    return new Change(definition, added, removed, note, versions, changeFiles);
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

  /**
   * The actions that Kernel is given. It has none for change files, and would refuse to both add
   * and remove files under a change data feed, so {@link LogCommitter} writes those.
   */
  List<Action> kernelActions() {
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

    added.forEach(file -> actions.add(FileActions.add(file, changesData())));
    return actions;
  }
}
