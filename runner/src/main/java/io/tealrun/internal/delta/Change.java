package io.tealrun.internal.delta;

import java.util.List;

/**
 * What one commit does to a table.
 *
 * @param definition the table's definition afterwards
 */
public record Change(
    TableDefinition definition, List<DataFile> added, List<DataFile> removed, CommitNote note) {
  /** False if the rows are only rearranged. */
  boolean changesData() {
    return !note.operation().equals("OPTIMIZE");
  }
}
