package io.tealrun.internal.delta;

import io.tealrun.internal.util.Digest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * Which batches a table holds, kept in Delta's transaction identifiers. Each batch has one, whose
 * value is the version that loaded it. Another holds the last version that replaced all rows, which
 * frees the earlier batches.
 *
 * <p>Other engines record nothing when they overwrite or restore, so their commits are looked into.
 * A third identifier holds the version up to which that has been done and recorded.
 */
public final class Batches {
  private static final String PREFIX = "tealrun:";
  private static final String BATCH = PREFIX + "batch:";
  private static final String LAST_OVERWRITE = PREFIX + "overwrite";
  private static final String CHECKED = PREFIX + "checked";
  private static final long NEVER = -1;

  /** A commit that has nothing else to record does so at every such version. */
  private static final int CHECK_INTERVAL = 10;

  private final Map<String, Long> versions;

  private Batches(Map<String, Long> versions) {
    this.versions = versions;
  }

  /** The transaction identifier of one task's batch. A digest, because the id may hold a secret. */
  public static String identifier(String task, String batchId) {
    return BATCH + task.toLowerCase(Locale.ROOT) + ":" + Digest.of(batchId);
  }

  public static Batches of(TableSnapshot snapshot) {
    Map<String, Long> recorded = recordedIn(snapshot);
    long oldestBatch =
        recorded.entrySet().stream()
            .filter(entry -> entry.getKey().startsWith(BATCH) && entry.getValue() != NEVER)
            .mapToLong(Map.Entry::getValue)
            .min()
            .orElse(snapshot.version());
    long checked = snapshot.transactions().getOrDefault(CHECKED, oldestBatch);
    for (CommitInfo commit : History.after(checked, snapshot)) {
      if (commit.is(Operation.RESTORE)) {
        Map<String, Long> restored = restoredBy(commit, snapshot, recorded);
        recorded.forEach(
            (identifier, version) -> {
              if (version > commit.version()) {
                restored.put(identifier, version);
              }
            });
        return new Batches(restored);
      } else if (emptiedTable(commit, snapshot)) {
        recorded.merge(LAST_OVERWRITE, commit.version(), Math::max);
        break;
      }
    }
    return new Batches(recorded);
  }

  /** The version that loaded a batch, unless its rows are known to be gone. */
  public OptionalLong loadedAt(String identifier) {
    long loaded = versions.getOrDefault(identifier, NEVER);
    return loaded == NEVER || loaded < versions.getOrDefault(LAST_OVERWRITE, NEVER)
        ? OptionalLong.empty()
        : OptionalLong.of(loaded);
  }

  /** What the commit after {@code parent} records when it loads a batch. */
  public static Map<String, Long> loading(Optional<TableSnapshot> parent, String identifier) {
    if (parent.isEmpty()) {
      return Map.of(identifier, 0L);
    }
    Map<String, Long> records = of(parent.get()).recordedAfter(parent.get());
    records.put(identifier, parent.get().version() + 1);
    return records;
  }

  /** What it records when it replaces all rows with others that were not made from them. */
  public static Map<String, Long> freeingAll(TableSnapshot parent) {
    return Map.of(LAST_OVERWRITE, parent.version() + 1, CHECKED, parent.version() + 1);
  }

  /** What it records when it changes no batch: now and then, what other engines have done. */
  public static Map<String, Long> unchanged(Optional<TableSnapshot> parent) {
    if (parent.isEmpty() || (parent.get().version() + 1) % CHECK_INTERVAL != 0) {
      return Map.of();
    }
    boolean hasBatches =
        parent.get().transactions().keySet().stream().anyMatch(id -> id.startsWith(BATCH));
    return hasBatches ? of(parent.get()).recordedAfter(parent.get()) : Map.of();
  }

  /** What it records so that the table holds exactly these batches. */
  public Map<String, Long> recordedAfter(TableSnapshot parent) {
    Map<String, Long> before = recordedIn(parent);
    Map<String, Long> records = new TreeMap<>(versions);
    before.keySet().forEach(identifier -> records.putIfAbsent(identifier, NEVER));
    records
        .entrySet()
        .removeIf(entry -> entry.getValue().equals(before.getOrDefault(entry.getKey(), NEVER)));
    records.put(CHECKED, parent.version() + 1);
    return records;
  }

  private static Map<String, Long> recordedIn(TableSnapshot snapshot) {
    Map<String, Long> ours = new HashMap<>(snapshot.transactions());
    ours.keySet()
        .removeIf(identifier -> !identifier.startsWith(PREFIX) || identifier.equals(CHECKED));
    return ours;
  }

  private static Map<String, Long> restoredBy(
      CommitInfo restore, TableSnapshot latest, Map<String, Long> recorded) {
    DeltaTable table = latest.table();
    long target = History.versionBefore(table, restore);
    if (table.reading(() -> table.commitFile(target).status()).isPresent()) {
      return of(TimeTravel.toVersion(latest, target)).versions;
    }
    // The log has been cleaned, so the records are all that is left to judge by.
    Map<String, Long> older = new HashMap<>(recorded);
    older.values().removeIf(version -> version > target);
    return older;
  }

  /** tealrun's own overwrites say so in their records. */
  private static boolean emptiedTable(CommitInfo commit, TableSnapshot latest) {
    if (!commit.isOverwrite() || commit.engine().contains("tealrun")) {
      return false;
    }
    TableSnapshot overwritten = TimeTravel.toVersion(latest, commit.version());
    Set<String> added = History.pathsChangedAfter(commit.version() - 1, overwritten);
    return overwritten.files().stream().allMatch(file -> added.contains(file.path()));
  }
}
