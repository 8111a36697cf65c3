package io.tealrun.internal.delta;

import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;

/**
 * Finds the checkpoints that tealrun 0.1.0 had Kernel write. They may lack tombstones, statistics
 * and fields. After a restore one may also contradict itself, by holding both the add and an older
 * remove of a file, which Spark then takes to be removed. Their adds are right, so reading here is.
 */
final class FaultyCheckpoints {
  private static final Pattern CLASSIC = Pattern.compile("\\d{20}\\.checkpoint\\.parquet");
  private static final String KERNEL_WRITER = "io.delta.kernel.default-parquet-writer";
  private static final String FIRST_RELEASE = "/tealrun";

  private FaultyCheckpoints() {}

  /** All in the log, by version, each with the adds that it contradicts. */
  static NavigableMap<Long, List<Action>> in(DeltaTable table, LogListing listing)
      throws IOException {
    NavigableMap<Long, List<Action>> found = new ConcurrentSkipListMap<>();
    List<String> names = listing.checkpointNames();
    // A log that this version began needs no search.
    if (names.isEmpty()
        || (writer(table, names.get(0)).endsWith(Commit.ENGINE)
            && !isFaulty(table, names.get(names.size() - 1)))) {
      return found;
    }
    Parallel.forEach(
        names,
        name -> {
          if (writer(table, name).endsWith(FIRST_RELEASE) && isFaulty(table, name)) {
            found.put(LogListing.version(name), contradictedAdds(table.cachedLog().file(name)));
          }
        });
    return found;
  }

  static boolean isFaulty(DeltaTable table, String checkpoint) throws IOException {
    try {
      return CLASSIC.matcher(checkpoint).matches()
          && CheckpointParquet.footerKeys(table.cachedLog().file(checkpoint))
              .containsKey(KERNEL_WRITER)
          && writer(table, checkpoint).endsWith(FIRST_RELEASE);
    } catch (NoSuchFileException cleaned) {
      return false;
    }
  }

  /** The engine that committed a checkpoint's version; empty if the log no longer says. */
  private static String writer(DeltaTable table, String checkpoint) throws IOException {
    return CommitInfo.read(table, LogListing.version(checkpoint))
        .map(CommitInfo::engine)
        .orElse("");
  }

  private static List<Action> contradictedAdds(LogFile checkpoint) throws IOException {
    Set<Object> removed = new HashSet<>();
    checkpoint.read(Set.of(Action.Type.REMOVE), remove -> removed.add(remove.key()));
    List<Action> adds = new ArrayList<>();
    if (!removed.isEmpty()) {
      checkpoint.read(
          Set.of(Action.Type.ADD),
          add -> {
            if (removed.contains(add.key())) {
              adds.add(add);
            }
          });
    }
    return adds;
  }
}
