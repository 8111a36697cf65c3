package io.tealrun.internal.delta;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Which batches a table holds, kept in Delta's transaction identifiers. Each batch has one, whose
 * value is the version that loaded it. Another holds the last version that replaced all rows, which
 * frees the earlier batches.
 *
 * <p>Other engines record nothing when they overwrite or restore, so their commits are looked into.
 * A third identifier holds the version up to which that has been done and recorded.
 *
 * <p>Each task state has an identifier too, whose value names its newest {@link StateFile}. It is
 * freed and restored as a batch is.
 */
public final class Batches {
  private static final String PREFIX = "tealrun:";
  private static final String STATE = PREFIX + "state:";
  private static final String LAST_OVERWRITE = PREFIX + "overwrite";
  private static final String CHECKED = PREFIX + "checked";
  private static final long NEVER = -1;

  /** A commit that has nothing else to record does so at every such version. */
  private static final int CHECK_INTERVAL = 10;

  private final Map<String, Long> versions;

  private Batches(Map<String, Long> versions) {
    this.versions = versions;
  }

  public static Batches of(TableSnapshot snapshot) {
    Map<String, Long> recorded = recordedIn(snapshot);
    long oldestBatch =
        recorded.entrySet().stream()
            .filter(entry -> isLoad(entry.getKey()) && entry.getValue() != NEVER)
            .mapToLong(entry -> versionIn(entry.getKey(), entry.getValue()))
            .min()
            .orElse(snapshot.version());
    long checked = snapshot.transactions().getOrDefault(CHECKED, oldestBatch);
    for (CommitInfo commit : History.after(checked, snapshot)) {
      if (commit.is(Operation.RESTORE)) {
        Map<String, Long> restored = restoredBy(commit, snapshot, recorded);
        recorded.forEach(
            (identifier, value) -> {
              if (versionIn(identifier, value) > commit.version()) {
                restored.put(identifier, value);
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

  private static boolean isLoad(String identifier) {
    return identifier.startsWith(Batch.PREFIX) || identifier.startsWith(STATE);
  }

  /** The version at which an identifier was given a value. */
  private static long versionIn(String identifier, long value) {
    return identifier.startsWith(STATE) ? StateFile.withId(value).version() : value;
  }

  /** Whether the table's retention of identifiers applies to this one. */
  static boolean mayExpire(String identifier) {
    return !identifier.startsWith(PREFIX) || identifier.startsWith(Batch.PREFIX);
  }

  /** The version that loaded a batch, unless its rows are known to be gone. */
  public OptionalLong loadedAt(String identifier) {
    long loaded = versionIn(identifier, versions.getOrDefault(identifier, NEVER));
    return loaded == NEVER || loaded < versions.getOrDefault(LAST_OVERWRITE, NEVER)
        ? OptionalLong.empty()
        : OptionalLong.of(loaded);
  }

  /** Whether any batch or task state counts as loaded. */
  public boolean holdsAny() {
    return versions.keySet().stream().anyMatch(id -> isLoad(id) && loadedAt(id).isPresent());
  }

  /** The newest file of a task state, unless the rows that it tells of are known to be gone. */
  public Optional<StateFile> state(String name) {
    return loadedAt(STATE + name).isPresent()
        ? Optional.of(StateFile.withId(versions.getOrDefault(STATE + name, NEVER)))
        : Optional.empty();
  }

  /** The names of a table's task states that begin with {@code prefix}, in order. */
  public static List<String> statesNamed(String prefix, TableSnapshot snapshot) {
    List<String> names =
        snapshot.transactions().keySet().stream()
            .filter(identifier -> identifier.startsWith(STATE + prefix))
            .map(identifier -> identifier.substring(STATE.length()))
            .sorted()
            .toList();
    if (names.isEmpty()) {
      return names;
    }
    Batches batches = of(snapshot);
    return names.stream().filter(name -> batches.state(name).isPresent()).toList();
  }

  /** What the commit after {@code parent} records when it ends a task state besides. */
  public static Map<String, Long> withoutState(
      Optional<TableSnapshot> parent, Map<String, Long> others, String name) {
    return withState(parent, others, name, StateFile.withId(NEVER));
  }

  /** The files of task state that some records name. */
  static Stream<StateFile> statesIn(Map<String, Long> records) {
    return records.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(STATE) && entry.getValue() != NEVER)
        .map(entry -> StateFile.withId(entry.getValue()));
  }

  /** The newest file of each task state that counts. */
  public List<StateFile> states() {
    return versions.keySet().stream()
        .filter(identifier -> identifier.startsWith(STATE))
        .flatMap(identifier -> state(identifier.substring(STATE.length())).stream())
        .toList();
  }

  /** These, without the names of the files of task states that an overwrite has ended. */
  public Batches withoutEndedStates() {
    Map<String, Long> kept = new HashMap<>(versions);
    kept.keySet()
        .removeIf(identifier -> identifier.startsWith(STATE) && loadedAt(identifier).isEmpty());
    return new Batches(kept);
  }

  /** Whether the commit of a version loads a batch, or changes or ends a task state. */
  public static boolean areChangedAt(DeltaTable table, long version) {
    return table.reading(
        () -> {
          Map<String, Long> records = new HashMap<>();
          LogFile commit = LogFile.uncached(table.commitFile(version));
          commit.read(
              Set.of(Action.Type.TRANSACTION), txn -> records.put(txn.appId(), txn.appVersion()));
          records.keySet().removeIf(identifier -> !isLoad(identifier));
          // A compaction may record what other engines have done, which names earlier versions.
          return !records.isEmpty()
              && (LoggedCommit.read(table, version).adds().isEmpty()
                  || records.entrySet().stream()
                      .anyMatch(entry -> versionIn(entry.getKey(), entry.getValue()) == version));
        });
  }

  /** What the commit after {@code parent} records when it changes a task state besides. */
  public static Map<String, Long> withState(
      Optional<TableSnapshot> parent, Map<String, Long> others, String name, StateFile file) {
    Map<String, Long> records = new TreeMap<>();
    parent.ifPresent(snapshot -> records.putAll(of(snapshot).recordedAfter(snapshot)));
    records.putAll(others);
    records.put(STATE + name, file.id());
    return records;
  }

  /** The newest file of each task state, in every version from one to another. */
  public static Set<StateFile> statesSince(TableSnapshot oldest, TableSnapshot latest) {
    Set<StateFile> files = ConcurrentHashMap.newKeySet();
    statesIn(oldest.transactions()).forEach(files::add);
    History.forEachAfter(
        oldest.version(),
        latest,
        Set.of(Action.Type.TRANSACTION),
        txn -> statesIn(Map.of(txn.appId(), txn.appVersion())).forEach(files::add));
    return files;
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
    boolean hasBatches = parent.get().transactions().keySet().stream().anyMatch(Batches::isLoad);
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
    older.replaceAll(
        (identifier, value) -> {
          if (versionIn(identifier, value) <= target) {
            return value;
          }
          return identifier.startsWith(STATE) ? StateFile.lostAt(target).id() : NEVER;
        });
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
