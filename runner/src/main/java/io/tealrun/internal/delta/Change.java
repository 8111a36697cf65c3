package io.tealrun.internal.delta;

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
  public Change(
      TableDefinition definition, List<DataFile> added, List<DataFile> removed, CommitNote note) {
    this(definition, added, removed, note, Map.of());
  }

  /** False if the rows are only rearranged. */
  boolean changesData() {
    return !note.operation().equals("OPTIMIZE");
  }
}
