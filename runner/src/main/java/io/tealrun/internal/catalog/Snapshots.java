package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.scan.ScanFilter;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.sql.FileArgument;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one snapshot of each table that a session sees, and which of them its SQL has read. Tables
 * are told apart by folder, so two names for one table share a snapshot.
 */
public final class Snapshots {
  private final Lakehouse lakehouse;
  private final Map<String, Optional<TableSnapshot>> snapshots = new HashMap<>();
  private final Map<String, TableSnapshot> newestShown = new HashMap<>();
  private final Set<String> travelled = new HashSet<>();
  private final Map<String, Long> pinned = new HashMap<>();
  private final Map<String, ReadSet.Scan> read = new HashMap<>();
  private final List<ReadSet> reports = new ArrayList<>();
  private final Set<ReadSet> inherited = new HashSet<>();
  private final Map<TableName, DeltaTable> named = new HashMap<>();

  private final Set<TableName> folders = new HashSet<>();
  private final Set<TableName> readByPath = new HashSet<>();
  private final Set<String> statePaths = new HashSet<>();
  private final Map<String, Optional<StoredView>> views = new HashMap<>();
  private boolean readsFiles;
  private final Catalog catalog;

  Snapshots(Lakehouse lakehouse, Catalog catalog) {
    this.lakehouse = lakehouse;
    this.catalog = catalog;
  }

  /** As {@link #read}, giving what a view of the table should show. */
  public Optional<TableScan> files(TableName name) {
    return catalog
        .foreseen(name)
        .map(definition -> new TableScan(name.toString(), table(name), definition, List.of()))
        .or(() -> read(name).map(this::files));
  }

  /** What a table is, or in a plan will be, without listing its files. */
  public Optional<TableDefinition> definition(TableName name) {
    return catalog.foreseen(name).or(() -> snapshot(name).map(TableSnapshot::definition));
  }

  TableScan files(TableSnapshot snapshot) {
    newestShown.merge(
        snapshot.table().location().url(),
        snapshot,
        (one, other) -> one.version() >= other.version() ? one : other);
    return !catalog.isPlan()
        ? TableScan.of(snapshot)
        : new TableScan(
            snapshot.table().name(), snapshot.table(), snapshot.definition(), List.of());
  }

  /** As {@link #read}, telling only whether there is such a table. */
  boolean exists(TableName name) {
    return catalog.foreseen(name).isPresent() || read(name).isPresent();
  }

  /** The stored view as this session first saw it, or in a plan as it will be. */
  public Optional<StoredView> view(TableName name) {
    return catalog.view(
        name,
        () ->
            new StoredViews(lakehouse)
                .log(name)
                .flatMap(log -> views.computeIfAbsent(log.folder().url(), url -> load(log))));
  }

  /** What this session calls a source of a stored view. */
  public TableName sourceOf(TableName view, StoredView.Source source) {
    return new StoredViews(lakehouse).nameOf(view, source);
  }

  /** Whether a dotted name stands for this table of the lakehouse. */
  public boolean names(List<String> parts, TableName table) {
    return lakehouse.name(parts).equals(Optional.of(table));
  }

  /** Adds a remark to the result of the task that the session runs for. */
  public void noteForResult(String note) {
    noteFiles(List.of(), List.of(note));
  }

  /** Its version is noted and pinned like a table's, by its folder. */
  private Optional<StoredView> load(ViewLog log) {
    String url = log.folder().url();
    Long version = pinned.get(url);
    if (version == null && pinned.containsKey(table(log.name()).location().url())) {
      return Optional.empty();
    }
    Optional<ViewLog.Version> found = version == null ? log.latest() : Optional.of(log.at(version));
    found.ifPresent(seen -> reports.forEach(reads -> reads.noteView(url, seen.number())));
    noteIfStaged(draft -> draft.views().contains(log.name()));
    return found.flatMap(ViewLog.Version::view);
  }

  private void noteIfStaged(Predicate<Draft> isStaged) {
    lakehouse
        .draft()
        .filter(isStaged)
        .ifPresent(draft -> reports.forEach(reads -> reads.noteStaged(draft)));
  }

  /** The table as this session first saw it; empty if it was absent. */
  public Optional<TableSnapshot> snapshot(TableName name) {
    return catalog.isVacated(name) ? Optional.empty() : snapshot(table(name));
  }

  private Optional<TableSnapshot> snapshot(DeltaTable table) {
    return snapshots.computeIfAbsent(table.location().url(), url -> load(table, pinned.get(url)));
  }

  private static Optional<TableSnapshot> load(DeltaTable table, @Nullable Long version) {
    if (version == null) {
      return table.latest();
    } else if (version == ReadSet.ABSENT) {
      return Optional.empty();
    }
    return table.latest().map(latest -> TimeTravel.toVersion(latest, version));
  }

  /** Makes the session see the tables and views that another has seen as that one does. */
  public void seeAs(Snapshots other) {
    snapshots.putAll(other.snapshots);
    views.putAll(other.views);
    pinned.putAll(other.pinned);
  }

  /** Makes the session see these versions, by the URL of each table, in place of the latest. */
  public void pin(Map<String, Long> versions) {
    pinned.putAll(versions);
  }

  /** As {@link #snapshot}, noting that results may now depend on it, or on its absence. */
  public Optional<TableSnapshot> read(TableName name) {
    return catalog.isVacated(name) ? Optional.empty() : read(table(name));
  }

  Optional<TableSnapshot> read(DeltaTable table) {
    String url = table.location().url();
    ReadSet.Scan scan = read.computeIfAbsent(url, unused -> new ReadSet.Scan());
    Optional<TableSnapshot> snapshot = snapshot(table);
    reports.forEach(reads -> reads.note(url, snapshot, scan));
    snapshot.ifPresent(seen -> noteIfStaged(draft -> draft.holds(seen)));
    return snapshot;
  }

  /** Narrows what the session is noted to have read to what its scans could use, by table URL. */
  void finish(Map<String, ScanFilter> filters) {
    read.forEach((url, scan) -> scan.filter = filters.getOrDefault(url, ScanFilter.ALL));
  }

  /**
   * Notes every read from now on in {@code reads}, because its results will outlive this session.
   */
  public void reportTo(ReadSet reads) {
    reports.add(reads);
  }

  /** Notes that this session uses values which rest on earlier reads. */
  public void inherit(ReadSet reads) {
    inherited.add(reads);
    reports.forEach(report -> report.noteAll(reads));
    noteFolders(reads.folders());
  }

  void noteFiles(List<FileColumn> columns, List<String> notes) {
    reports.forEach(report -> report.noteFiles(columns, notes));
  }

  /** Throws if a statement uses values that rest on discarded writes, other than to remove them. */
  void checkInherited(ParsedStatement statement) {
    if (!(statement instanceof ParsedStatement.Drop
        || statement instanceof ParsedStatement.DropObject
        || statement instanceof ParsedStatement.ResetVariable)) {
      inherited.forEach(ReadSet::checkNotDiscarded);
    }
  }

  public Set<ReadSet> inherited() {
    return Set.copyOf(inherited);
  }

  /** Says that a string literal names a file of task state, and so is no read of its table. */
  public void noteStatePath(String literal) {
    statePaths.add(literal);
  }

  /** Notes a statement, because a path in it may lead into a table's folder. */
  void notePathsIn(Statement statement, References references) {
    readsFiles |= references.mayReadFiles();
    noteFolders(foldersIn(statement.text()));
    lakehouse.draft().ifPresent(draft -> checkPathsArePublished(statement, references, draft));
  }

  /** A table's folder shows other rows than in a plain run while its writes are only staged. */
  private void checkPathsArePublished(Statement statement, References references, Draft draft) {
    for (FileArgument file : references.positions().files()) {
      Set<TableName> tables =
          file.literalsIn(statement).isPresent()
              ? foldersIn(statement.text().substring(file.start(), file.end()))
              : folders;
      for (TableName table : tables) {
        if (file.use() != FileArgument.Use.COPY_TO
            && draft.branchOf(table(table)).isPresent()
            && snapshot(table).filter(draft::holds).isPresent()) {
          throw new QueryException(
              statement.place(file.start())
                  + ": "
                  + table
                  + " has writes that this run has not published, which a path into its folder does not show. Use its name.");
        }
      }
    }
  }

  private Set<TableName> foldersIn(String sql) {
    for (String literal : statePaths) {
      sql = sql.replace(literal, "");
    }
    return TableFolders.mentionedIn(sql, lakehouse);
  }

  /** A path that is only being kept, as in a variable, is no read until files are read. */
  private void noteFolders(Set<TableName> mentioned) {
    folders.addAll(mentioned);
    reports.forEach(report -> report.noteFolders(mentioned));
    if (readsFiles) {
      folders.stream().filter(readByPath::add).forEach(this::noteEveryRow);
    }
  }

  private void noteEveryRow(TableName name) {
    Optional<TableSnapshot> snapshot;
    try {
      snapshot = snapshot(name);
    } catch (StorageException e) {
      throw e;
    } catch (TealrunException unreadable) {
      return; // Its files may be all that can be rescued, and nothing can be written to it.
    }
    if (snapshot.isPresent()) {
      String url = table(name).location().url();
      reports.forEach(reads -> reads.note(url, snapshot, new ReadSet.Scan()));
      noteIfStaged(draft -> draft.holds(snapshot.get()));
    }
  }

  /** Whether the session's SQL may have read the table's rows, by its name or its files' paths. */
  public boolean hasRead(TableName name) {
    return read.containsKey(table(name).location().url()) || hasReadByPath(name);
  }

  /** The newest version of a table that a view has shown to the session's SQL. */
  public Optional<TableSnapshot> newestShown(TableName name) {
    return Optional.ofNullable(newestShown.get(table(name).location().url()));
  }

  void noteTimeTravel(DeltaTable table) {
    travelled.add(table.location().url());
  }

  /** Whether the session's SQL has asked for a table as of a version or a time. */
  public boolean hasTimeTravelled(TableName name) {
    return travelled.contains(table(name).location().url());
  }

  /** Whether its SQL, or a value that it uses, mentions the table's folder. */
  public boolean hasReadByPath(TableName name) {
    return lakehouse.name(name.parts()).filter(folders::contains).isPresent();
  }

  /** Spares looking up a name that its caller just has. */
  public void know(TableName name, DeltaTable table) {
    named.put(name, table);
  }

  private DeltaTable table(TableName name) {
    return named.computeIfAbsent(name, lakehouse::table);
  }
}
