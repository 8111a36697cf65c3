package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.scan.ScanFilter;
import io.tealrun.internal.sql.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The table versions behind values that outlive their session: a variable, a temporary table, or
 * whatever a Java task has queried. A write that uses such values checks that they are not stale.
 * Threads may share it.
 */
public final class ReadSet {
  /** Stands for the version of a table that did not exist. */
  public static final long ABSENT = -1;

  /** With more scans of a table, telling what they could have used costs more than it spares. */
  private static final int MAX_SCANS = 100;

  /** One session's use of a table. Until the session ends, it may go on to use any row. */
  static final class Scan {
    volatile ScanFilter filter = ScanFilter.ALL;
  }

  /** A folder may hold one table after another. */
  private record Identity(String url, String id) {}

  private volatile String holder;
  private final Map<String, Set<Scan>> scans = new HashMap<>();
  private final Map<String, Long> versions = new HashMap<>();
  private final Set<Identity> identities = new HashSet<>();
  private final Map<String, Long> direct = new HashMap<>();
  private final Map<String, FileColumn> fileColumns = new LinkedHashMap<>();
  private final Set<String> fileNotes = new LinkedHashSet<>();
  private final Set<TableName> folders = new HashSet<>();

  /** For each run whose staged writes were read, how many it had staged by then. */
  private final Map<Draft.Tally, Integer> staged = new ConcurrentHashMap<>();

  private volatile boolean committed;

  /** {@code holder} is how an error names what holds the values. */
  public ReadSet(String holder) {
    this.holder = holder;
  }

  public String holder() {
    return holder;
  }

  void rename(String newHolder) {
    holder = newHolder;
  }

  /** The oldest version read of each table, by the URL of its folder. */
  public synchronized Map<String, Long> versions() {
    return Map.copyOf(versions);
  }

  /** The version of each table that the holder's own SQL last read, not through other values. */
  public synchronized Map<String, Long> directVersions() {
    return Map.copyOf(direct);
  }

  /** Notes that the holder has committed, and so cannot simply start again. */
  public void noteCommit() {
    committed = true;
  }

  public boolean hasCommitted() {
    return committed;
  }

  /** The rows of a table, given its URL, that the values may rest on. */
  public synchronized ScanFilter rowsUsed(String table) {
    Set<Scan> made = scans.getOrDefault(table, Set.of());
    return made.size() > MAX_SCANS
        ? ScanFilter.ALL
        : made.stream().map(scan -> scan.filter).reduce(ScanFilter.NONE, ScanFilter::or);
  }

  /** Whether another table than the one with that id was read at a URL. */
  public synchronized boolean sawOtherThan(String table, String id) {
    return identities.stream().anyMatch(seen -> seen.url().equals(table) && !seen.id().equals(id));
  }

  synchronized void note(String table, Optional<TableSnapshot> snapshot, Scan scan) {
    long version = snapshot.map(TableSnapshot::version).orElse(ABSENT);
    snapshot.ifPresent(read -> identities.add(new Identity(table, read.id())));
    direct.put(table, version);
    add(table, version, Set.of(scan));
  }

  /** Notes the version of a stored view, by the URL of its folder, among the direct ones. */
  synchronized void noteView(String view, long version) {
    direct.put(view, version);
  }

  /** The columns of the files that the values may have come from, the latest of each name. */
  public synchronized List<FileColumn> fileColumns() {
    return List.copyOf(fileColumns.values());
  }

  /** What was skipped or assumed in the files that the holder's own SQL has read. */
  public synchronized List<String> fileNotes() {
    return List.copyOf(fileNotes);
  }

  synchronized void noteFiles(List<FileColumn> columns, List<String> notes) {
    columns.forEach(column -> fileColumns.put(Names.fold(column.name()), column));
    fileNotes.addAll(notes);
  }

  /** The tables into whose folders the SQL behind the values has a path. */
  public synchronized Set<TableName> folders() {
    return Set.copyOf(folders);
  }

  synchronized void noteFolders(Set<TableName> tables) {
    folders.addAll(tables);
  }

  /** Notes that the values may rest on all that a run has staged so far. */
  void noteStaged(Draft draft) {
    staged.merge(draft.tally(), draft.tally().staged.get(), Math::max);
  }

  public boolean restsOnUnpublished(Draft draft) {
    return isUnpublished(draft.tally());
  }

  private boolean isUnpublished(Draft.Tally run) {
    return staged.getOrDefault(run, 0) > run.published.get();
  }

  /** Throws if the values rest on writes that a run has discarded. */
  void checkNotDiscarded() {
    if (staged.keySet().stream().anyMatch(run -> run.closed && isUnpublished(run))) {
      throw new QueryException(
          "The values of "
              + holder
              + " come from writes that a failed or dry run did not publish. Make it again, or use a new connection.");
    }
  }

  /** Notes that the values also rest on all that others do. */
  void noteAll(ReadSet other) {
    Map<String, Long> itsVersions;
    Set<Identity> itsIdentities;
    Map<String, Set<Scan>> itsScans = new HashMap<>();
    synchronized (other) {
      itsVersions = other.versions();
      itsIdentities = Set.copyOf(other.identities);
      other.scans.forEach((table, made) -> itsScans.put(table, Set.copyOf(made)));
    }
    synchronized (this) {
      identities.addAll(itsIdentities);
    }
    noteFiles(other.fileColumns(), List.of());
    noteFolders(other.folders());
    other.staged.forEach((run, writes) -> staged.merge(run, writes, Math::max));
    itsVersions.forEach(
        (table, version) -> add(table, version, itsScans.getOrDefault(table, Set.of())));
  }

  private synchronized void add(String table, long version, Set<Scan> more) {
    versions.merge(table, version, Math::min);
    Set<Scan> made = scans.computeIfAbsent(table, unused -> new HashSet<>());
    if (made.size() <= MAX_SCANS) {
      made.addAll(more);
    }
  }

  /** Adds a remark to {@link #fileNotes}, which the result of a task shows. */
  public void noteForResult(String note) {
    noteFiles(List.of(), List.of(note));
  }
}
