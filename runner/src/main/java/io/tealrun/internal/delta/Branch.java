package io.tealrun.internal.delta;

import static java.util.stream.Collectors.toSet;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Overlay;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Commits that follow a version of a table, and that only one run sees until they are published.
 * They are real commits in a private copy of the log, so the branch's {@link #table} is read and
 * written as any other. Threads may share it.
 */
public final class Branch {
  private static final Pattern VERSION = Pattern.compile("\\d{20}");

  /** Makes a commit anew, after those that other writers have made to the trunk. */
  public interface Rebase {
    /** The change that follows {@code parent}; empty if the work is not valid there. */
    Optional<Change> after(TableSnapshot parent);
  }

  /** The rows that a write has read. */
  public interface Read {
    /** Whether any of them could be in these files. */
    boolean couldBeIn(List<DataFile> files);
  }

  /** {@code version} is the one that the run was told. */
  private record Pending(long version, Change change, Read read, Rebase rebase) {}

  private final DeltaTable trunk;
  private final Path folder;
  private final Location data;
  private final Optional<TableSnapshot> start;
  private final DeltaTable table;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final Map<Long, Long> published = new HashMap<>();

  /** What the writes that changed nothing have read. */
  private final List<Read> idleReads = new ArrayList<>();

  /** The versions that the run was told for those of its commits that change rows. */
  private final NavigableSet<Long> changingRows = new TreeSet<>();

  /** The version of the trunk that the first pending commit follows. */
  private Optional<TableSnapshot> base;

  private boolean versionsAreFixed;

  /**
   * Branches off the latest version, and keeps its log in {@code folder}.
   *
   * @param keepsData whether data files stay there too, so that nothing can be published
   */
  public Branch(DeltaTable trunk, Path folder, boolean keepsData) {
    this.trunk = trunk;
    this.folder = folder;
    this.data =
        keepsData ? new Overlay(trunk.location(), folder.resolve("data")) : trunk.location();
    this.start = trunk.latest();
    this.base = start;
    this.table = after(start);
  }

  private DeltaTable after(Optional<TableSnapshot> parent) {
    long last = versionOf(parent);
    // The pointer may come to name a checkpoint of the trunk's later versions.
    Predicate<String> shared =
        name ->
            !name.equals("_last_checkpoint")
                && VERSION
                    .matcher(name)
                    .results()
                    .allMatch(found -> Long.parseLong(found.group()) <= last);
    var layer = new LocalLocation(folder.resolve(UUID.randomUUID().toString()));
    return trunk.withLog(data, new Overlay(trunk.log(), layer, shared), parent);
  }

  private static long versionOf(Optional<TableSnapshot> snapshot) {
    return snapshot.map(TableSnapshot::version).orElse(-1L);
  }

  /** The table as the run sees it. */
  public DeltaTable table() {
    return table;
  }

  /** The version that it branched off; empty if there was no table. */
  public Optional<TableSnapshot> start() {
    return start;
  }

  /** Notes a commit that {@link #table} has just taken. */
  public synchronized void add(TableSnapshot committed, Change change, Read read, Rebase rebase) {
    pending.add(new Pending(committed.version(), change, read, rebase));
    versionsAreFixed |= change.note().operation() == Operation.RESTORE;
    if (change.note().operation() != Operation.OPTIMIZE) {
      changingRows.add(committed.version());
    }
  }

  /** Notes rows that a write without a commit has read. A rival's change of them is a conflict. */
  public synchronized void dependOn(Read read) {
    idleReads.add(read);
  }

  /**
   * The earliest version of the branch that has the rows of that one. Should other writers' commits
   * come first, the trunk has a change of rows after this number.
   */
  public synchronized long firstWithRowsOf(long version) {
    return Objects.requireNonNullElse(
        changingRows.floor(version), Math.min(version, versionOf(start)));
  }

  /**
   * Notes that the numbers of its versions so far will be stored, so that no commit may come first.
   */
  public synchronized void fixVersions() {
    versionsAreFixed |= !pending.isEmpty();
  }

  /** The trunk's number for a version of the branch; empty if it has not been published. */
  public synchronized OptionalLong publishedAs(long version) {
    Long number = version <= versionOf(start) ? Long.valueOf(version) : published.get(version);
    return number == null ? OptionalLong.empty() : OptionalLong.of(number);
  }

  /**
   * Throws what would stop the pending commits from being published now, if that one is the first.
   */
  public synchronized void check(long version) {
    if (pending.element().version() == version) {
      catchUp();
      pending.forEach(commit -> checkFiles(commit.change()));
    }
  }

  /** Skips remote files, which cost a request each: {@link #catchUp} tells a copy by its tags. */
  private void checkFiles(Change change) {
    Retention.checkNotAbandoned(trunk, base, change);
    if (!trunk.isRemote()) {
      Optional<String> missing =
          trunk.reading(() -> AddedFiles.firstMissing(trunk, change, versionOf(base)));
      if (missing.isPresent()) {
        throw AddedFiles.missingFailure(trunk, missing.get());
      }
    }
  }

  /** Makes the first pending commit in the trunk. */
  public synchronized void publishNext() {
    for (int race = 0; race < DeltaTable.MAX_RACES; race++) {
      long begun = System.nanoTime();
      // Offsets and fingerprints that the run has staged name a new table by its id.
      Optional<TableSnapshot> committed =
          trunk.commit(base, pending.element().change(), table.recent().map(TableSnapshot::id));
      if (committed.isPresent()) {
        base.ifPresent(parent -> LogCut.checkNotCutAfter(parent, begun));
        base = committed;
        published.put(pending.remove().version(), committed.get().version());
        return;
      }
      catchUp();
    }
    throw conflict();
  }

  /** Moves the pending commits on to the trunk's latest version, by making them in a new branch. */
  private void catchUp() {
    Optional<TableSnapshot> latest = trunk.latest();
    if (latest.isPresent() != base.isPresent()
        || (latest.isPresent() && !takesStagedFiles(latest.get(), base.get()))) {
      throw conflict();
    } else if (versionOf(latest) != versionOf(base)) {
      if (versionsAreFixed) {
        throw conflict();
      }
      List<DataFile> rivals =
          ConcurrentChanges.between(base.orElseThrow(), latest.orElseThrow(), version -> true)
              .orElseThrow(this::conflict);
      if (idleReads.stream().anyMatch(read -> read.couldBeIn(rivals))) {
        throw conflict();
      }
      DeltaTable rehearsal = after(latest);
      List<Pending> moved =
          pending.stream().map(commit -> moved(commit, rehearsal, rivals)).toList();
      pending.clear();
      pending.addAll(moved);
    }
    base = latest;
  }

  /** A copy of the table may lack them, or be another item's and reached through a shortcut. */
  private boolean takesStagedFiles(TableSnapshot latest, TableSnapshot earlier) {
    return latest.equals(earlier)
        || (latest.acceptsFilesOf(earlier)
            && !trunk.reading(() -> FolderIdentity.isReplacedByCopy(earlier)));
  }

  private Pending moved(Pending commit, DeltaTable rehearsal, List<DataFile> rivals) {
    Optional<TableSnapshot> parent = rehearsal.latest();
    Change change = commit.rebase().after(parent.orElseThrow()).orElseThrow(this::conflict);
    if (commit.read().couldBeIn(rivals)) {
      throw conflict();
    }
    // An overwrite would take away rows that came while the run went on, and that no task has seen.
    if (!rivals.isEmpty()
        && !pathsOf(change.removed()).equals(pathsOf(commit.change().removed()))) {
      throw conflict();
    }
    if (rehearsal.commit(parent, change).isEmpty()) {
      throw conflict();
    }
    return new Pending(commit.version(), change, commit.read(), commit.rebase());
  }

  private static Set<String> pathsOf(List<DataFile> files) {
    return files.stream().map(DataFile::path).collect(toSet());
  }

  private ConcurrentWriteException conflict() {
    return new ConcurrentWriteException(
        "Another writer changed " + trunk.name() + " during the run, which depends on it.");
  }
}
