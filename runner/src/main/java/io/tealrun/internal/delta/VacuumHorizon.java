package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Parallel;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * The oldest version whose files a vacuum keeps. A vacuum commits it before deleting anything, so
 * that the log orders vacuums and restores, and no restore brings back a file that is about to go.
 */
public final class VacuumHorizon {
  public static final String RESTORE = "RESTORE";
  private static final String OLDEST_KEPT = "oldestRetainedVersion";

  private VacuumHorizon() {}

  /** The commit that announces a vacuum. */
  public static Change announcing(TableSnapshot parent, long oldestKept, int files) {
    return new Change(
        parent.definition(),
        List.of(),
        List.of(),
        new CommitNote(
            "VACUUM START",
            Map.of(OLDEST_KEPT, String.valueOf(oldestKept)),
            Map.of("numFilesToDelete", String.valueOf(files)),
            /* blindAppend= */ false));
  }

  /** Those of an earlier version's files that a vacuum has deleted, or is deleting. */
  public static List<DataFile> condemned(
      TableSnapshot earlier, List<DataFile> files, TableSnapshot latest) {
    DeltaTable table = latest.table();
    return table.reading(
        () -> {
          var horizon = new AtomicLong();
          Parallel.forEach(
              versionsAfter(earlier.version(), latest),
              version -> {
                JsonNode parameters =
                    History.commitInfo(table.commitFile(version)).path("operationParameters");
                horizon.accumulateAndGet(parameters.path(OLDEST_KEPT).asLong(), Math::max);
              });
          if (horizon.get() <= earlier.version()) {
            return List.of();
          }
          Set<String> kept = LogFiles.pathsIn(table, versionsAfter(horizon.get(), latest));
          latest.files().forEach(file -> kept.add(file.path()));
          return files.stream().filter(file -> !kept.contains(file.path())).toList();
        });
  }

  /** The paths of the files that the commits after {@code version} add or remove. */
  public static Set<String> pathsChangedAfter(long version, TableSnapshot latest) {
    return latest
        .table()
        .reading(() -> LogFiles.pathsIn(latest.table(), versionsAfter(version, latest)));
  }

  private static List<Long> versionsAfter(long version, TableSnapshot latest) {
    return LongStream.rangeClosed(version + 1, latest.version()).boxed().toList();
  }
}
