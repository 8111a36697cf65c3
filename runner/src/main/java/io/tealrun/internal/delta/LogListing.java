package io.tealrun.internal.delta;

import io.delta.kernel.internal.checkpoints.CheckpointInstance;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.util.FileNames;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Location.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The files of a table's log at one moment, and which of them have had their time. */
public final class LogListing {
  /** The version before the first, from which a replay starts with nothing. */
  static final long NO_CHECKPOINT = -1;

  private static final String LOG = TableFileIo.ROOT + "/_delta_log/";

  private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");
  static final Pattern VERSIONED =
      Pattern.compile("\\d{20}\\.(json|crc|checkpoint\\..+|\\d{20}\\.compacted\\.json)");

  private final TableSnapshot latest;
  private final DeltaTable table;
  private final List<Entry> files;

  public LogListing(TableSnapshot latest) {
    this.latest = latest;
    this.table = latest.table();
    this.files =
        table.reading(() -> table.cachedLog().listFrom(table.log(), "")).stream()
            .filter(file -> !file.isFolder() && VERSIONED.matcher(file.location().name()).matches())
            .filter(file -> version(file) <= latest.version())
            .toList();
  }

  /**
   * The version before the first that the log shows to be newer than {@code time}; -1 before any.
   */
  public long versionAt(Instant time) {
    long first = firstCommit();
    return commits()
        .filter(commit -> version(commit) >= first && commit.modified().isAfter(time))
        .mapToLong(commit -> version(commit) - 1)
        .min()
        .orElse(latest.version());
  }

  /** The version from which on no commit is missing. */
  private long firstCommit() {
    Set<Long> versions = commits().map(commit -> version(commit)).collect(Collectors.toSet());
    long first = latest.version();
    while (versions.contains(first - 1)) {
      first--;
    }
    return first;
  }

  /** The paths of the files removed after {@code time} by commits that the log has lost. */
  public Set<String> tombstonesAfter(Instant time) {
    long first = firstCommit();
    Set<String> paths = new HashSet<>();
    if (first == 0 || versionAt(time) >= first) {
      return paths;
    }
    return table.reading(
        () -> {
          for (Entry part : Stream.concat(checkpoints(), sidecars().stream()).toList()) {
            LogFile.uncached(part.location())
                .read(
                    Set.of(Action.Type.REMOVE),
                    remove -> {
                      if (remove.body().path("deletionTimestamp").asLong(Long.MAX_VALUE)
                          > time.toEpochMilli()) {
                        paths.addAll(FileActions.paths(remove));
                      }
                    });
          }
          return paths;
        });
  }

  /** The files that no version current since {@code time} needs in order to open, oldest first. */
  public List<Entry> expiredAt(Instant time) {
    return table.reading(
        () -> {
          long start = checkpointAtOrBefore(Math.min(versionAt(time), lastCheckpointPointer()));
          List<Entry> expired =
              new ArrayList<>(files.stream().filter(file -> version(file) < start).toList());
          if (!expired.isEmpty()) {
            // The checkpoint is about to be the only record of those commits, so it has to be
            // readable.
            TimeTravel.toVersion(latest, start).files();
          }
          List<Entry> old =
              sidecars().stream().filter(file -> file.modified().isBefore(time)).toList();
          if (!old.isEmpty()) {
            Set<String> used = sidecarsUsedFrom(start);
            old.stream()
                .filter(file -> !used.contains(file.location().name()))
                .forEach(expired::add);
          }
          return expired;
        });
  }

  /** The first version that can still be opened. */
  public long oldestVersion() {
    if (hasCommits(0, latest.version())) {
      return 0;
    }
    return checkpoints()
        .mapToLong(file -> version(file))
        .sorted()
        .filter(
            start -> checkpointAtOrBefore(start) == start && hasCommits(start, latest.version()))
        .findFirst()
        .orElse(latest.version());
  }

  List<String> checkpointNames() {
    return checkpoints().map(file -> file.location().name()).toList();
  }

  /** Whether every commit from one version to another, both included, is still there. */
  boolean hasCommits(long first, long last) {
    return commits().filter(file -> version(file) >= first && version(file) <= last).count()
        == last - first + 1;
  }

  /**
   * The replay of a version from the checkpoint at an earlier one, or from {@link #NO_CHECKPOINT}.
   */
  LogReplay replay(long start, long version, Predicate<Action> ignored) {
    List<String> parts =
        start == NO_CHECKPOINT
            ? List.of()
            : LogReplay.of(TimeTravel.toVersion(latest, start)).checkpoint();
    List<String> commits =
        LongStream.rangeClosed(start + 1, version)
            .mapToObj(commit -> table.commitFile(commit).name())
            .toList();
    return new LogReplay(table.cachedLog(), parts, commits, ignored);
  }

  /** The version of the newest complete checkpoint up to that one, or {@link #NO_CHECKPOINT}. */
  long checkpointAtOrBefore(long version) {
    List<CheckpointInstance> all =
        checkpoints()
            .filter(file -> file.size() > 0 && version(file) <= version)
            .map(file -> new CheckpointInstance(LOG + file.location().name()))
            .toList();
    return Checkpointer.getLatestCompleteCheckpointFromList(all, CheckpointInstance.MAX_VALUE)
        .map(checkpoint -> checkpoint.version)
        .orElse(NO_CHECKPOINT);
  }

  /** Readers start from the checkpoint that this names, even if it lags. */
  private long lastCheckpointPointer() {
    return new Checkpointer(latest.kernel().getLogPath())
        .readLastCheckpointFile(table.engine())
        .map(pointer -> pointer.version)
        .orElse(Long.MAX_VALUE);
  }

  private Set<String> sidecarsUsedFrom(long start) throws IOException {
    Set<String> names = new HashSet<>();
    for (Entry checkpoint : checkpoints().filter(file -> version(file) >= start).toList()) {
      LogFile.uncached(checkpoint.location())
          .read(Set.of(Action.Type.SIDECAR), sidecar -> names.add(LogFile.sidecarName(sidecar)));
    }
    return names;
  }

  List<Entry> sidecars() throws IOException {
    Location folder = table.log().resolve(LogFile.SIDECARS);
    return folder.isLink()
        ? List.of()
        : folder.list().stream()
            .filter(file -> !file.isFolder() && file.location().name().endsWith(".parquet"))
            .toList();
  }

  private Stream<Entry> commits() {
    return files.stream().filter(LogListing::isCommit);
  }

  /** Lists the log, and gives the time of each commit's file, by version. */
  static NavigableMap<Long, Instant> commitTimes(DeltaTable table) {
    NavigableMap<Long, Instant> times = new TreeMap<>();
    table.reading(() -> table.log().list()).stream()
        .filter(LogListing::isCommit)
        .forEach(commit -> times.put(version(commit), commit.modified()));
    return times;
  }

  static boolean isCommit(Entry file) {
    return COMMIT.matcher(file.location().name()).matches();
  }

  private Stream<Entry> checkpoints() {
    return files.stream().filter(file -> FileNames.isCheckpointFile(LOG + file.location().name()));
  }

  private static long version(Entry file) {
    return version(file.location().name());
  }

  /** As a file's name starts with it. */
  static String padded(long version) {
    String digits = Long.toString(version);
    return "0".repeat(20 - digits.length()) + digits;
  }

  static long version(String fileName) {
    return Long.parseLong(fileName.substring(0, 20));
  }
}
