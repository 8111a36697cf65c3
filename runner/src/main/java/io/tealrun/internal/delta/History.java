package io.tealrun.internal.delta;

import static java.util.Objects.requireNonNull;

import io.tealrun.HistoryEntry;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads what a table's commits say about themselves, several at a time. */
public final class History {
  private static final int MAX_READ_AHEAD = 64;

  private History() {}

  /** The newest commits that the log still holds, newest first. Does not open the table. */
  public static List<HistoryEntry> of(DeltaTable table, int limit) {
    NavigableMap<Long, Instant> times = LogListing.commitTimes(table);
    List<Long> versions = times.descendingKeySet().stream().limit(limit).toList();
    return read(table, versions).stream()
        .map(commit -> commit.entry(requireNonNull(times.get(commit.version()))))
        .toList();
  }

  /** The commit that made a version, from memory if it is there; empty if the log has lost it. */
  public static Optional<CommitInfo> last(TableSnapshot snapshot) {
    DeltaTable table = snapshot.table();
    LogFile commit = table.cachedLog().file(table.commitFile(snapshot.version()));
    return table.reading(() -> CommitInfo.read(commit, snapshot.version()));
  }

  /** The commits after a version, newest first. They end early where the log has been cleaned. */
  public static List<CommitInfo> after(long version, TableSnapshot latest) {
    return read(latest.table(), descending(latest.version(), version + 1));
  }

  /**
   * The versions after one that lead to the latest. A restore to one of them, or to that one,
   * cancels all in between.
   */
  static Set<Long> standingAfter(long version, TableSnapshot latest) {
    Set<Long> standing = new HashSet<>();
    long next = latest.version();
    for (CommitInfo commit : after(version, latest)) {
      if (commit.version() == next) {
        long before = versionBefore(latest.table(), commit);
        boolean cancels = commit.is(Operation.RESTORE) && before >= version;
        if (!cancels) {
          standing.add(next);
        }
        next = cancels ? before : next - 1;
      }
    }
    return standing;
  }

  /** Tells a version's commit from any other of that number; empty if the log has lost it. */
  public static Optional<String> digestOf(TableSnapshot latest, long version) {
    return read(latest.table(), List.of(version)).stream().findAny().map(CommitInfo::digest);
  }

  /** The data files that a commit wrote, in its order. */
  public static List<DataFile> filesWrittenAt(TableSnapshot latest, long version) {
    return latest.table().reading(() -> LoggedCommit.read(latest.table(), version)).adds().stream()
        .map(FileActions::dataFile)
        .filter(file -> file.deletionVector().isEmpty())
        .toList();
  }

  /** The paths of the files that the commits after {@code version} add or remove. */
  public static Set<String> pathsChangedAfter(long version, TableSnapshot latest) {
    Set<String> paths = ConcurrentHashMap.newKeySet();
    forEachAfter(version, latest, Action.FILES, action -> paths.add(action.path()));
    return paths;
  }

  /** As {@link #pathsChangedAfter}, with the commits' deletion vector files and change files. */
  public static Set<String> pathsUsedAfter(long version, TableSnapshot latest) {
    Set<String> paths = ConcurrentHashMap.newKeySet();
    forEachAfter(
        version,
        latest,
        Set.of(Action.Type.ADD, Action.Type.REMOVE, Action.Type.CDC),
        action -> paths.addAll(FileActions.paths(action)));
    return paths;
  }

  /** The paths of all that the versions from one on, and the changes between them, consist of. */
  public static Set<String> pathsNeededFrom(long version, TableSnapshot latest) {
    Set<String> paths = pathsUsedAfter(version, latest);
    latest.files().forEach(file -> paths.addAll(DeletionVectorFile.pathsOf(file)));
    return paths;
  }

  /** Visits these actions of the commits after {@code version}, on several threads. */
  static void forEachAfter(
      long version, TableSnapshot latest, Set<Action.Type> types, LogFile.Visitor visitor) {
    DeltaTable table = latest.table();
    try {
      Parallel.forEach(
          descending(latest.version(), version + 1),
          commit -> LogFile.uncached(table.commitFile(commit)).read(types, visitor));
    } catch (IOException | RuntimeException e) {
      throw table.failure("read", e);
    }
  }

  /**
   * The commits whose effect a version still has, newest first: a restore is followed by the
   * version that it went back to. They are read as the stream reaches them.
   */
  public static Stream<CommitInfo> inEffect(TableSnapshot snapshot, CommitCache cache) {
    return walk(snapshot, cache, commit -> versionBefore(snapshot.table(), commit));
  }

  /** Every commit up to a version, newest first, read as the stream reaches them. */
  public static Stream<CommitInfo> newestFirst(TableSnapshot snapshot, CommitCache cache) {
    return walk(snapshot, cache, commit -> commit.version() - 1);
  }

  /**
   * Whether the rows are known to be those of an earlier version. An undo may have put them back.
   */
  public static boolean onlyRearrangedSince(long version, TableSnapshot latest, CommitCache cache) {
    if (version > latest.version()) {
      return false;
    }
    LongFunction<Optional<CommitInfo>> commits = reader(latest, cache);
    long newer = latest.version();
    long older = version;
    while (newer != older) {
      CommitInfo commit = commits.apply(newer).orElse(null);
      if (commit == null
          || (commit.changesRows() && !(commit.is(Operation.RESTORE) && commit.isOfUndo()))) {
        return false;
      }
      long before = versionBefore(latest.table(), commit);
      newer = Math.max(before, older);
      older = Math.min(before, older);
    }
    return true;
  }

  private static Stream<CommitInfo> walk(
      TableSnapshot snapshot, CommitCache cache, ToLongFunction<CommitInfo> next) {
    LongFunction<Optional<CommitInfo>> commit = reader(snapshot, cache);
    return Stream.iterate(
            commit.apply(snapshot.version()),
            Optional::isPresent,
            last -> commit.apply(next.applyAsLong(last.orElseThrow())))
        .map(Optional::orElseThrow);
  }

  private static LongFunction<Optional<CommitInfo>> reader(
      TableSnapshot snapshot, CommitCache cache) {
    DeltaTable table = snapshot.table();
    Map<Long, CommitInfo> known = cache.of(snapshot);
    return version -> {
      if (!known.containsKey(version)) {
        // Most callers want only the first few.
        long count = Math.min(MAX_READ_AHEAD, 1 + snapshot.version() - version);
        List<Long> ahead = descending(version, Math.max(0, version - count + 1));
        read(table, ahead.stream().filter(unread -> !known.containsKey(unread)).toList())
            .forEach(info -> known.put(info.version(), info));
      }
      return Optional.ofNullable(known.get(version));
    };
  }

  /** The version whose rows a commit went on from, which for a restore is the one restored. */
  static long versionBefore(DeltaTable table, CommitInfo commit) {
    long previous = commit.version() - 1;
    if (!commit.is(Operation.RESTORE)) {
      return previous;
    }
    return commit
        .parameter("version")
        .map(noted -> Math.min(Long.parseLong(noted), previous))
        .orElseGet(() -> table.reading(() -> lastWithSameFiles(table, commit.version())));
  }

  /** A restore to a time notes no version. */
  private static long lastWithSameFiles(DeltaTable table, long restore) throws IOException {
    Set<Object> differing = new HashSet<>();
    long version = restore;
    do {
      LogFile.uncached(table.commitFile(version--))
          .read(
              Action.FILES,
              file -> {
                if (!differing.remove(file.key())) {
                  differing.add(file.key());
                }
              });
    } while (version > 0 && !differing.isEmpty() && table.commitFile(version).status().isPresent());
    return version;
  }

  private static List<Long> descending(long from, long to) {
    return LongStream.iterate(from, version -> version >= to, version -> version - 1)
        .boxed()
        .toList();
  }

  /** In the order given, up to the first that is gone. */
  private static List<CommitInfo> read(DeltaTable table, List<Long> versions) {
    Map<Long, CommitInfo> found = new ConcurrentHashMap<>();
    return table.reading(
        () -> {
          Parallel.forEach(
              versions,
              version ->
                  CommitInfo.read(table, version).ifPresent(info -> found.put(version, info)));
          return versions.stream().takeWhile(found::containsKey).map(found::get).toList();
        });
  }
}
