package io.tealrun.internal.delta;

import java.util.List;

/** Roughly how many bytes of heap the parts of an open table take, for weighing it in a cache. */
final class HeapEstimate {
  static final int TABLE = 4_000;
  static final int LOG_FILE = 500;

  private static final int DATA_FILE = 300;
  private static final int MAP_ENTRY = 150;

  /** A schema is held as text, as Kernel's objects and as ours. */
  private static final int SCHEMA_CHARACTER = 10;

  private HeapEstimate() {}

  /** All but the list of data files. */
  static long ofMetadata(TableSnapshot snapshot) {
    return (long) SCHEMA_CHARACTER * snapshot.kernel().getMetadata().getSchemaString().length()
        + (long) LOG_FILE * snapshot.kernel().getLogSegment().getDeltas().size();
  }

  static long of(List<DataFile> files) {
    long bytes = 0;
    for (DataFile file : files) {
      bytes += DATA_FILE + file.path().length() + file.stats().orElse("").length();
      bytes += (long) MAP_ENTRY * (file.partitionValues().size() + file.tags().size());
    }
    return bytes;
  }
}
