package io.tealrun.internal.maintenance;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.ViewLog;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.Operation;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.write.Author;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * The versions of a table or stored view, from which an undo tells what one run did to it and what
 * others have done since.
 */
public final class Timeline {
  /** The version before the first. */
  static final long ABSENT = -1;

  /** The note by which a restore names the version that it goes back to. */
  static final String RESTORED = "version";

  private enum Kind {
    WRITE,
    /** An undo has put back an earlier version. */
    UNDO,
    /** It gave the table a name, and changed nothing else. */
    ARRIVAL,
    UPKEEP
  }

  /** {@code restored} is the version that it made the newest again, if any. */
  private record Entry(
      long version, Kind kind, Map<String, String> notes, OptionalLong restored, String operation) {
    boolean isOf(String run) {
      return run.equals(notes.get(Author.RUN));
    }

    boolean changesNothing() {
      return kind == Kind.ARRIVAL || kind == Kind.UPKEEP;
    }
  }

  private final NavigableMap<Long, Entry> entries = new TreeMap<>();

  private Timeline() {}

  /** As far back as its log goes. */
  public static Timeline of(TableSnapshot latest, CommitCache cache) {
    var timeline = new Timeline();
    History.newestFirst(latest, cache)
        .forEach(
            commit -> {
              Map<String, String> notes = new HashMap<>();
              for (String key : List.of(Author.RUN, Author.TASK, RESTORED)) {
                commit.parameter(key).ifPresent(value -> notes.put(key, value));
              }
              Kind kind = kindOf(commit, latest.table());
              timeline.add(
                  commit.version(),
                  kind,
                  notes,
                  kind == Kind.UNDO || commit.is(Operation.RESTORE),
                  commit.operation());
            });
    return timeline;
  }

  public static Timeline of(ViewLog log, ViewLog.Version latest) {
    var timeline = new Timeline();
    for (long number = 0; number <= latest.number(); number++) {
      Map<String, String> notes = log.at(number).notes();
      boolean undo = notes.containsKey(CommitInfo.UNDOES);
      timeline.add(number, undo ? Kind.UNDO : Kind.WRITE, notes, undo, "a change of the view");
    }
    return timeline;
  }

  private void add(
      long version, Kind kind, Map<String, String> notes, boolean restores, String operation) {
    String restored = restores ? notes.get(RESTORED) : null;
    entries.put(
        version,
        new Entry(
            version,
            kind,
            notes,
            restored == null
                ? OptionalLong.empty()
                : OptionalLong.of(Math.min(version - 1, Long.parseLong(restored))),
            operation));
  }

  private static Kind kindOf(CommitInfo commit, DeltaTable table) {
    if (commit.changesRows()) {
      return commit.isOfUndo() ? Kind.UNDO : Kind.WRITE;
    } else if (commit.is(Operation.UNDROP_TABLE) || commit.is(Operation.RENAME_TABLE)) {
      return Kind.ARRIVAL;
    }
    // A commit that only records task state calls itself a compaction.
    return commit.is(Operation.OPTIMIZE)
            && commit.parameter(Author.TASK).isPresent()
            && Batches.areChangedAt(table, commit.version())
        ? Kind.WRITE
        : Kind.UPKEEP;
  }

  /** The version before a run's first change; empty if it made none. */
  public OptionalLong before(String run) {
    return entries.values().stream()
        .filter(entry -> entry.isOf(run) && entry.kind != Kind.UPKEEP)
        .mapToLong(entry -> entry.version - 1)
        .findFirst();
  }

  /** Whether the run did more than name the table and keep it up. */
  public boolean hasWritten(String run) {
    return entries.values().stream().anyMatch(entry -> entry.isOf(run) && !entry.changesNothing());
  }

  /** Whether the run made any commit, be it only upkeep. */
  public boolean mentions(String run) {
    return entries.values().stream().anyMatch(entry -> entry.isOf(run));
  }

  /** Whether an undo has put back an earlier version, and its run has not written after that. */
  public boolean isTakenBack(String run, String undo) {
    return entries.descendingMap().values().stream()
        .filter(entry -> !entry.changesNothing() && (entry.isOf(run) || entry.isOf(undo)))
        .limit(1)
        .anyMatch(entry -> entry.isOf(undo));
  }

  /** Whether the newest version holds just what that one did. */
  public boolean isAsAt(long version) {
    return origin(entries.lastKey()) == origin(version);
  }

  /** The version that first held what this one does. */
  private long origin(long version) {
    long origin = version;
    Entry entry = entries.get(origin);
    while (entry != null && (entry.changesNothing() || entry.restored.isPresent())) {
      origin = entry.restored.orElse(origin - 1);
      entry = entries.get(origin);
    }
    return origin;
  }

  /** Throws if going back to a version would take back a write that is not the run's. */
  public void checkOnlyWriter(String run, long before, String name) {
    long version = entries.lastKey();
    while (version > before) {
      Entry entry = entries.get(version);
      if (entry == null) {
        throw new TealrunException(
            "The log of %s no longer has version %s.".formatted(name, version));
      } else if (entry.isOf(run) || entry.changesNothing()) {
        version--;
      } else if (entry.kind == Kind.UNDO && entry.restored.orElse(Long.MIN_VALUE) >= before) {
        version = entry.restored.getAsLong();
      } else {
        throw rival(entry, before, name);
      }
    }
  }

  private static ConcurrentWriteException rival(Entry entry, long before, String name) {
    String run = entry.notes.get(Author.RUN);
    String cure = before == ABSENT ? "drop " + name : "restore " + name + " to version " + before;
    return new ConcurrentWriteException(
        "Another writer has changed %s, in version %s (%s). %s %s yourself, which gives up that write, and undo again."
            .formatted(
                name,
                entry.version,
                entry.operation,
                run == null ? "You can" : "Undo its run " + run + " first, or",
                cure));
  }
}
