package io.tealrun.internal.delta;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The oldest version whose files a vacuum keeps. A vacuum commits it before deleting anything, so
 * that the log orders vacuums and restores, and no restore brings back a file that is about to go.
 */
public final class VacuumHorizon {

  private static final String OLDEST_KEPT = "oldestRetainedVersion";

  private final TableSnapshot earlier;
  private long readUpTo;
  private long oldestKept;

  /** Watches for vacuums that would take the files of an earlier version. */
  public VacuumHorizon(TableSnapshot earlier) {
    this.earlier = earlier;
    this.readUpTo = earlier.version();
  }

  /** The commit that announces a vacuum, and says {@code notes} besides. */
  public static Change announcing(
      TableSnapshot parent, long oldestKept, int files, Map<String, String> notes) {
    Map<String, String> parameters = new HashMap<>(notes);
    parameters.put(OLDEST_KEPT, String.valueOf(oldestKept));
    return new Change(
        parent.definition(),
        List.of(),
        List.of(),
        new CommitNote(
            Operation.VACUUM_START,
            parameters,
            Map.of("numFilesToDelete", (long) files),
            /* blindAppend= */ false),
        Batches.unchanged(Optional.of(parent)));
  }

  /** Those of the earlier version's files that a vacuum up to {@code latest} deletes. */
  public List<DataFile> vacuumed(List<DataFile> files, TableSnapshot latest) {
    for (CommitInfo commit : History.after(readUpTo, latest)) {
      oldestKept =
          Math.max(oldestKept, commit.parameter(OLDEST_KEPT).map(Long::parseLong).orElse(0L));
    }
    readUpTo = latest.version();
    if (oldestKept <= earlier.version()) {
      return List.of();
    }
    Set<String> kept = History.pathsNeededFrom(oldestKept, latest);
    return files.stream()
        .filter(file -> !kept.containsAll(DeletionVectorFile.pathsOf(file)))
        .toList();
  }
}
