package io.tealrun.internal.delta;

import static java.util.stream.Collectors.toSet;

import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Overlapped;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;

/**
 * Mends the checkpoints that tealrun 0.1.0 had Kernel write. Such a legacy checkpoint may lack
 * tombstones, statistics and fields. After a restore it may also contradict itself, by holding both
 * the add and an older remove of one file, which Spark then takes to be removed.
 *
 * <p>Its adds are always right, so reading here needs no repair.
 */
public final class CheckpointRepair {
  private static final Pattern CLASSIC = Pattern.compile("\\d{20}\\.checkpoint\\.parquet");
  private static final String KERNEL_WRITER = "io.delta.kernel.default-parquet-writer";

  /** Data files that no commit removed, but that another engine's later checkpoint lacks. */
  public record Loss(long lastSeenAt, List<String> paths) {}

  private final TableSnapshot latest;
  private final DeltaTable table;
  private final LogListing listing;

  /** The legacy checkpoints by version, each with the adds that it contradicts. */
  private final NavigableMap<Long, List<Action>> legacy = new ConcurrentSkipListMap<>();

  private CheckpointRepair(TableSnapshot latest) throws IOException {
    this.latest = latest;
    this.table = latest.table();
    this.listing = new LogListing(latest);
    Overlapped.forEach(
        listing.checkpointNames(),
        name -> {
          if (isLegacy(table, name)) {
            legacy.put(LogListing.version(name), contradictedAdds(table.cachedLog().resolve(name)));
          }
        });
  }

  static boolean isLegacy(DeltaTable table, String checkpoint) throws IOException {
    Location log = table.cachedLog();
    try {
      return CLASSIC.matcher(checkpoint).matches()
          && CheckpointParquet.footerKeys(log.resolve(checkpoint)).containsKey(KERNEL_WRITER)
          && History.commitInfo(table.commitFile(LogListing.version(checkpoint)))
              .path("engineInfo")
              .asText()
              .endsWith("tealrun");
    } catch (NoSuchFileException cleaned) {
      return false;
    }
  }

  /** Gives a version that rests on legacy checkpoints a sound one, and mends those before it. */
  static void supersede(TableSnapshot latest) throws IOException {
    var repair = new CheckpointRepair(latest);
    long start = repair.listing.checkpointAtOrBefore(latest.version());
    while (repair.legacy.containsKey(start)) {
      start = repair.listing.checkpointAtOrBefore(start - 1);
    }
    repair.mendAfter(start);
    // Last, so that the next write takes up a repair that was cut short.
    repair.writer(latest).create();
  }

  /**
   * Mends every contradictory checkpoint in the log, also those that others have built on.
   *
   * @return the latest damage that is beyond mending, if there is any
   */
  public static Optional<Loss> mendAll(TableSnapshot latest) {
    try {
      if (latest.table().restsOnLegacyCheckpoint(latest)) {
        supersede(latest);
      }
      var repair = new CheckpointRepair(latest);
      Optional<Loss> loss = repair.loss();
      repair.mendAfter(LogListing.NO_CHECKPOINT);
      return loss;
    } catch (IOException | RuntimeException e) {
      throw latest.table().failure("mend the checkpoints of", e);
    }
  }

  private static List<Action> contradictedAdds(Location checkpoint) throws IOException {
    Set<Object> removed = new HashSet<>();
    LogFiles.read(checkpoint, Set.of(Action.Type.REMOVE), remove -> removed.add(remove.key()));
    List<Action> adds = new ArrayList<>();
    if (!removed.isEmpty()) {
      LogFiles.read(
          checkpoint,
          Set.of(Action.Type.ADD),
          add -> {
            if (removed.contains(add.key())) {
              adds.add(add);
            }
          });
    }
    return adds;
  }

  /** Time travel starts from these, so they are written again in place. */
  private void mendAfter(long version) throws IOException {
    for (Map.Entry<Long, List<Action>> checkpoint : legacy.tailMap(version, false).entrySet()) {
      if (!checkpoint.getValue().isEmpty()) {
        writer(TimeTravel.toVersion(latest, checkpoint.getKey())).replace();
        legacy.remove(checkpoint.getKey());
        table.forgetLog();
      }
    }
  }

  /** Replays from before the legacy checkpoints, as far back as the commits reach. */
  private CheckpointWriter writer(TableSnapshot snapshot) {
    long start = listing.checkpointAtOrBefore(snapshot.version());
    while (legacy.containsKey(start)) {
      long earlier = listing.checkpointAtOrBefore(start - 1);
      if (!listing.hasCommits(earlier + 1, start)) {
        break;
      }
      start = earlier;
    }
    Set<Object> added =
        legacy.getOrDefault(start, List.of()).stream().map(Action::key).collect(toSet());
    return new CheckpointWriter(
        snapshot,
        listing.replay(
            start,
            snapshot.version(),
            action -> action.type() == Action.Type.REMOVE && added.contains(action.key())));
  }

  private Optional<Loss> loss() {
    for (Map.Entry<Long, List<Action>> checkpoint : legacy.descendingMap().entrySet()) {
      Set<String> lost = new TreeSet<>(checkpoint.getValue().stream().map(Action::path).toList());
      if (!lost.isEmpty()) {
        latest.files().forEach(file -> lost.remove(file.path()));
        lost.removeAll(VacuumHorizon.pathsChangedAfter(checkpoint.getKey(), latest));
      }
      if (!lost.isEmpty()) {
        return Optional.of(new Loss(checkpoint.getKey(), List.copyOf(lost)));
      }
    }
    return Optional.empty();
  }
}
