package io.tealrun.internal.delta;

import io.delta.kernel.TableManager;
import io.delta.kernel.exceptions.InvalidTableException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.SnapshotImpl;
import io.tealrun.CancelledException;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Retry;
import io.tealrun.internal.util.Uninterrupted;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The Delta table in a folder, which need not exist yet. Threads may share it. */
public final class DeltaTable {
  /**
   * How often a commit is tried. Each lost race is a rival's progress, so only a flood gets here.
   */
  public static final int MAX_RACES = 1000;

  /** A listing made while others commit can skip a version, which looks like damage. */
  private static final Retry LISTINGS = new Retry(3, Duration.ofMillis(1), Duration.ofMillis(2));

  private final String name;
  private final Location location;
  private final Location log;
  private final LogCache cache;
  private final CachedLog cachedLog;
  private final TableFileIo fileIo;
  private final TableEngine engine;
  private final Consumer<DeltaTable> onResize;
  private volatile @Nullable TableSnapshot lastSeen;

  private volatile boolean foundAbsent;
  private volatile String lastId = "";
  private volatile String lastCommitTag = "";
  private volatile UUID logIdentity = UUID.randomUUID();
  private final Checkpoints checkpoints = new Checkpoints(this);

  /** A table that errors call {@code name}. */
  public DeltaTable(String name, Location location) {
    this(name, location, new LogCache(), table -> {});
  }

  /**
   * A table that, if remote, keeps its log's files in a cache shared with others.
   *
   * @param onResize is told when {@link #retainedBytes} may have changed
   */
  public DeltaTable(String name, Location location, LogCache cache, Consumer<DeltaTable> onResize) {
    this(name, location, location.resolve("_delta_log"), cache, onResize);
  }

  private DeltaTable(
      String name, Location location, Location log, LogCache cache, Consumer<DeltaTable> onResize) {
    this.log = log;
    this.cache = cache;
    this.onResize = onResize;
    this.name = name;
    this.location = location;
    this.cachedLog = new CachedLog(log, cache);
    this.fileIo = new TableFileIo(location, cachedLog, entry -> {});
    this.engine = new TableEngine(fileIo);
  }

  /** The table with its files and log read through other locations, at a version that is known. */
  DeltaTable withLog(Location files, Location otherLog, Optional<TableSnapshot> latest) {
    var other = new DeltaTable(name, files, otherLog, cache, table -> {});
    other.logIdentity = logIdentity;
    latest.ifPresent(snapshot -> other.remember(snapshot.of(other)));
    return other;
  }

  public String name() {
    return name;
  }

  public Location location() {
    return location;
  }

  /** The newest version; empty only if there is surely no table. */
  public Optional<TableSnapshot> latest() {
    return reading(
        () -> {
          TableSnapshot known = lastSeen;
          if (known != null && FolderIdentity.isLatest(known)) {
            return Optional.of(known);
          }
          Optional<TableSnapshot> loaded =
              log().status().isEmpty() ? Optional.empty() : LISTINGS.call(this::load);
          foundAbsent = loaded.isEmpty();
          remember(loaded.orElse(null));
          return loaded;
        });
  }

  /** The version last seen or committed here, if there is one, without asking for a newer. */
  public Optional<TableSnapshot> recent() {
    return Optional.ofNullable(lastSeen).or(this::latest);
  }

  /** Whether a version has been seen or committed here. Asks the store nothing. */
  public boolean wasSeen() {
    return lastSeen != null;
  }

  /**
   * Stays the same while each version seen here is known to follow the last in the very same files.
   * A copy of a table has its id, but the store gives its files other tags. Asks the store nothing.
   */
  public UUID logIdentity() {
    return logIdentity;
  }

  /** Whether there was no table at the last look. Asks the store nothing. */
  public boolean wasAbsent() {
    return foundAbsent;
  }

  /**
   * Throws if what has just been read of a snapshot's log may be another table's. A remote log is
   * read under the tags of the last listing, so only a later load here can have brought in another.
   */
  void checkStillHolds(TableSnapshot snapshot) throws IOException {
    if (isRemote() ? !lastId.equals(snapshot.id()) : !FolderIdentity.isInPlace(snapshot)) {
      throw FolderIdentity.moved(this);
    }
  }

  /** About how much heap this table's latest snapshot and listing take. Never waits for a lock. */
  public long retainedBytes() {
    TableSnapshot known = lastSeen;
    return HeapEstimate.TABLE
        + cachedLog.retainedBytes()
        + (known == null ? 0 : known.retainedBytes());
  }

  void remember(@Nullable TableSnapshot snapshot) {
    lastSeen = snapshot;
    if (snapshot != null) {
      lastId = snapshot.id();
      lastCommitTag = snapshot.commitTag();
      foundAbsent = false;
    }
    resized();
  }

  void resized() {
    onResize.accept(this);
  }

  private Optional<TableSnapshot> load() throws IOException {
    Map<String, String> tags = new ConcurrentHashMap<>();
    var noting =
        new TableFileIo(location, cachedLog, file -> tags.put(file.location().name(), file.tag()));
    try {
      var kernel =
          (SnapshotImpl) TableManager.loadSnapshot(TableFileIo.ROOT).build(new TableEngine(noting));
      if (lastCommitTag.isEmpty() || !tags.containsValue(lastCommitTag)) {
        logIdentity = UUID.randomUUID();
      }
      String tag = tags.getOrDefault(commitFile(kernel.getVersion()).name(), "");
      return Optional.of(new TableSnapshot(this, kernel, null, tag));
    } catch (TableNotFoundException e) {
      if (!hasLog()) {
        return Optional.empty();
      }
      throw Retry.after(new IOException("its log has files, but no commit or checkpoint", e));
    } catch (InvalidTableException e) {
      throw Retry.after(e);
    }
  }

  /** Whether the folder holds a table, sound or not, judged without opening it. */
  public boolean exists() {
    return reading(this::hasLog);
  }

  private boolean hasLog() throws IOException {
    return commitFile(0).status().isPresent() || logHasFiles();
  }

  boolean logHasFiles() throws IOException {
    return log().list().stream()
        .anyMatch(entry -> !entry.isFolder() && !entry.location().name().startsWith("."));
  }

  /** Deletes the folder if it holds no more than an empty log, and tells whether it is gone. */
  boolean deleteIfEmpty() throws IOException {
    for (Location folder : List.of(log(), location)) {
      Optional<Location.Entry> found = folder.status();
      // Deleting a link or a shortcut would succeed whatever it holds.
      if (found.isPresent()
          && (!found.get().isFolder()
              || !folder.list().isEmpty()
              || folder.whyUnmovable().isPresent())) {
        return false;
      }
      try {
        if (found.isPresent()) {
          folder.delete();
        }
      } catch (DirectoryNotEmptyException inUse) {
        return false;
      }
    }
    return true;
  }

  /** Removes the folders that a refused write to the log has made anew. */
  void tidyAfterMove() {
    try {
      if (!exists()) {
        deleteIfEmpty();
      }
    } catch (IOException | TealrunException e) {
      LoggerFactory.getLogger(DeltaTable.class).debug("Cannot tidy {}", location.url(), e);
    }
  }

  /**
   * Commits a change as the version after {@code base}. Once begun, no interrupt stops it.
   *
   * @return the new version, or empty if another writer took that version first, or moved the table
   * @throws CommitOutcomeUnknownException if the commit may or may not have happened
   */
  public Optional<TableSnapshot> commit(Optional<TableSnapshot> base, Change change) {
    return commit(base, change, Optional.empty());
  }

  /** {@code newId} is the id of the table, if this commit makes it. */
  Optional<TableSnapshot> commit(
      Optional<TableSnapshot> base, Change change, Optional<String> newId) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelledException(
          "The write to " + name + " was interrupted. Nothing was committed.");
    }
    Retention.checkNotAbandoned(this, base, change);
    if (base.isPresent() && !checkpoints.beforeCommit(base.get(), change)) {
      return Optional.empty();
    }
    return Uninterrupted.get(() -> commitAndCheckpoint(base, change, newId));
  }

  public boolean isRemote() {
    return location.localPath().isEmpty();
  }

  private Optional<TableSnapshot> commitAndCheckpoint(
      Optional<TableSnapshot> base, Change change, Optional<String> newId) {
    if (base.filter(parent -> parent.table() != this).isPresent()) {
      cachedLog.forget(); // That snapshot may rest on a later listing than the last one here.
    }
    Optional<TableSnapshot> committed =
        new Commit(this, base, change.definition(), newId).attempt(change);
    committed.ifPresent(
        snapshot -> {
          remember(snapshot);
          checkpoints.afterCommit(snapshot);
        });
    return committed;
  }

  /** Fails if rows could not be committed under that definition on top of {@code base}. */
  public void checkWritable(Optional<TableSnapshot> base, TableDefinition definition) {
    new Commit(this, base, definition).check();
  }

  /** Fails if not even a commit that writes no new row, as of a compaction, could follow it. */
  public void checkMaintainable(TableSnapshot base) {
    new Commit(this, Optional.of(base), base.definition()).check();
  }

  public Checkpoints checkpoints() {
    return checkpoints;
  }

  Location log() {
    return log;
  }

  CachedLog cachedLog() {
    return cachedLog;
  }

  /** Has the next snapshot start from the newest checkpoint. */
  void forgetSnapshot() {
    remember(null);
  }

  /** For after a file of the log was replaced. */
  void forgetLog() {
    forgetSnapshot();
    cachedLog.forget();
  }

  Location commitFile(long version) {
    return log().resolve(LogListing.padded(version) + ".json");
  }

  TableFileIo fileIo() {
    return fileIo;
  }

  TableEngine engine() {
    return engine;
  }

  /** Runs a step of reading this table, so that any failure names the table. */
  public <T> T reading(LogReader<T> reader) {
    try {
      return reader.read();
    } catch (IOException | RuntimeException e) {
      throw failure("read", e);
    }
  }

  /** An error that names this table, and gives Kernel's reason with real paths. */
  TealrunException failure(String verb, Exception cause) {
    Throwable root = cause;
    while (root.getCause() != null && !(root instanceof TealrunException)) {
      root = root.getCause();
    }
    String reason =
        root instanceof FileSystemException || root.getMessage() == null
            ? root.toString()
            : root.getMessage();
    if (java.text.DecimalFormatSymbols.getInstance().getZeroDigit() != '0'
        && reason.contains("checkpoint is corrupted")) {
      reason =
          "Delta Kernel cannot find checkpoints in a locale with its own digits. Start Java with -Duser.extensions=u-nu-latn.";
    }
    String message =
        "Cannot %s table %s at %s: %s"
            .formatted(
                verb, name, location.url(), reason.replace(TableFileIo.ROOT, location.url()));
    if (root instanceof IOException) {
      return Failures.ofIo(message, cause);
    }
    return root instanceof TealrunException known
        ? known.withMessage(message, cause)
        : new TealrunException(message, cause);
  }

  /** A step of reading a table. */
  public interface LogReader<T> {
    T read() throws IOException;
  }
}
