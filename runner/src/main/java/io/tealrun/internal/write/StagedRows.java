package io.tealrun.internal.write;

import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.TableDefinition;
import java.util.List;
import java.util.Map;

/**
 * What a mode has prepared for its commit.
 *
 * @param result the staged files that hold the task's own rows, not those carried over
 * @param removed the files that the commit takes out, unless it takes out all
 * @param queryRows how many rows the task's query returned
 * @param metrics what the history should say, besides the counts of files and bytes
 */
record StagedRows(
    TableDefinition definition,
    List<DataFile> result,
    List<DataFile> removed,
    long queryRows,
    Map<String, Long> metrics) {
  /** New rows and no more. */
  static StagedRows of(TableDefinition definition, List<DataFile> files) {
    return new StagedRows(definition, files, List.of(), rowsIn(files), Map.of());
  }

  static long rowsIn(List<DataFile> written) {
    return written.stream().mapToLong(file -> file.storedRows().orElseThrow()).sum();
  }
}
