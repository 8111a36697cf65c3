package io.tealrun.internal.write;

import io.tealrun.internal.delta.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** How the files that DuckDB writes get into their table's folder. */
interface StagingArea {
  /** An empty local folder for DuckDB to write to. */
  Path newWorkFolder() throws IOException;

  /** How the store spells a partition's folder, given with its final slash. */
  String partitionFolder(String wanted) throws IOException;

  /** Puts each local file where its {@link DataFile} says, durably. */
  void place(Map<Path, DataFile> files) throws IOException;

  /** Deletes what is left in the work folder. */
  void clearWork() throws IOException;
}
