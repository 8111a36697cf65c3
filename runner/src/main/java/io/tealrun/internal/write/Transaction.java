package io.tealrun.internal.write;

import io.tealrun.CancelledException;
import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.ConcurrentWriteException;
import io.tealrun.StorageException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.LogCut;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.scan.ScanFilter;
import io.tealrun.internal.util.Retry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * One try at changing a table: the snapshot that it starts from, what it has read of that, and the
 * files that it has staged. Closing it deletes those files unless they were committed.
 *
 * <p>When another writer takes the next version, the transaction moves on to the latest, provided
 * that no commit in between could have changed the rows it read or has taken a file it removes.
 */
public final class Transaction implements AutoCloseable {
  /** Each lost race is another writer's progress, so only a flood of commits reaches this. */
  private static final int MAX_RACES = 1000;

  private static final Retry RACES =
      new Retry(MAX_RACES, Duration.ofMillis(5), Duration.ofMillis(40), /* jitter= */ 1);

  private final DeltaTable table;
  private final Author author;
  private final LakehouseSession session;

  private final Staging staging;
  private final List<TaskState> states = new ArrayList<>();
  private final Optional<TableSnapshot> base;
  private final TableName name;
  private final Sessions sessions;
  private final Conflicts conflicts;
  private final ChangeOffsets changes;
  private final long begun = System.nanoTime();
  private boolean dependsOnAllRows;
  private boolean startsAnew;
  private boolean lostRace;
  private WriteEngine engine = new DuckEngine(this);

  /** The latest version on which its work is known to be valid. */
  private Optional<TableSnapshot> parent;

  private Transaction(
      LakehouseSession session,
      Sessions sessions,
      TableName name,
      DeltaTable table,
      Author author) {
    this.table = table;
    this.name = name;
    this.author = author;
    this.session = session;
    session.snapshots().know(name, table);
    author.supervisor().beforeReading(session.snapshots());
    this.base = session.snapshots().snapshot(name);
    this.parent = base;
    if (base.isEmpty() && session.snapshots().view(name).isPresent()) {
      throw StoredViews.notATable(name);
    }
    this.sessions = sessions;
    this.conflicts = new Conflicts(name, table, session, author);
    this.staging = new Staging(table, session, sessions.lakehouse().stores().transfers());
    this.changes = new ChangeOffsets(this, author);
    session.follow(changes);
    author.reads().ifPresent(session.snapshots()::inherit);
  }

  /** Prepares and commits an operation, and starts it again after a conflict. */
  public static <R> R run(
      Sessions sessions, TableName name, Author author, TableOperation<R> operation) {
    return ConflictRetry.run(name.toString(), () -> runOnce(sessions, name, author, operation));
  }

  /** As {@link #run}, but a conflict is thrown. */
  public static <R> R runOnce(
      Sessions sessions, TableName name, Author author, TableOperation<R> operation) {
    try (Transaction transaction =
        begin(sessions, name, sessions.lakehouse().tableForTransaction(name), author)) {
      sessions.lakehouse().checkNoShortcutTo(name, transaction.table, transaction.base);
      transaction.base.ifPresent(base -> author.supervisor().checkParent(name, base));
      return transaction.commit(transaction.prepare(operation));
    }
  }

  private <R> TableOperation.Prepared<R> prepare(TableOperation<R> operation) {
    try {
      TableOperation.Prepared<R> prepared = changes.addTo(operation.prepare(this));
      if (!sessions.lakehouse().isDryRun()) {
        staging.makeDurable();
      }
      return prepared;
    } catch (TealrunException e) {
      checkNotSweptAway(e);
      throw changes.explain(e);
    }
  }

  /** A failure is a conflict if the table's files have gone from under the write. */
  private void checkNotSweptAway(TealrunException failure) {
    if (!(failure instanceof CancelledException)
        && base.filter(Conflicts::isSweptAway).isPresent()) {
      throw new ConflictException(table.name());
    }
  }

  static Transaction begin(Sessions sessions, TableName name, DeltaTable table, Author author) {
    LakehouseSession session = sessions.open(author.baseFolder());
    try {
      return new Transaction(session, sessions, name, table, author);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  public DeltaTable table() {
    return table;
  }

  /** The version that it starts from; empty if there is no table yet. */
  public Optional<TableSnapshot> base() {
    return base;
  }

  TableName name() {
    return name;
  }

  Sessions sessions() {
    return sessions;
  }

  public Author author() {
    return author;
  }

  Staging staging() {
    return staging;
  }

  public LakehouseSession session() {
    return session;
  }

  /** Opens a task state. The commit depends on it, and includes what is put in it. */
  TaskState state(String stateName, String key) {
    StagingArea area =
        StagingArea.of(
            table,
            session,
            sessions.lakehouse().stores().transfers(),
            UUID.randomUUID().toString());
    var state = new TaskState(this, area, stateName, key);
    states.add(state);
    return state;
  }

  ChangeOffsets changes() {
    return changes;
  }

  void leaveFilesTo(WriteEngine other) {
    engine = other;
  }

  /** What writes and checks the files of its query. */
  WriteEngine engine() {
    return engine;
  }

  /** Has it see the table without rows or task state, since its commit will replace them. */
  void startAnew() {
    startsAnew = true;
  }

  boolean startsAnew() {
    return startsAnew;
  }

  public StateReader stateReader() {
    return new StateReader(table, session);
  }

  /** Stages rows for the table as it will be defined. */
  public RowWriter writer(TableDefinition definition) {
    return new RowWriter(session, staging, table, definition);
  }

  /** All the files staged so far. */
  public List<DataFile> staged() {
    return staging.files();
  }

  /** The table's files, for a scan. The transaction depends on the rows that the scan could use. */
  List<DataFile> readFiles() {
    return startsAnew
        ? List.of()
        : session.snapshots().read(name).map(TableSnapshot::files).orElse(List.of());
  }

  /** As {@link #readFiles}, but it depends on every row. */
  List<DataFile> readAllRows() {
    dependOnAllRows();
    return readFiles();
  }

  /** Has any rival's change of rows conflict, as when it has judged that those now there may go. */
  void dependOnAllRows() {
    dependsOnAllRows = true;
  }

  /** Whether what it stages may have been made from the table's own rows. */
  boolean dependsOnOwnRows() {
    return session.snapshots().hasRead(name) || inheritsOwnRows();
  }

  /** The newest version of the table that its SQL read, if that is an earlier one than the base. */
  Optional<TableSnapshot> earlierVersionRead() {
    if (base.isEmpty() || inheritsOwnRows() || session.snapshots().hasReadByPath(name)) {
      return Optional.empty();
    }
    return session
        .snapshots()
        .newestShown(name)
        .filter(shown -> shown.version() < base.get().version());
  }

  private boolean inheritsOwnRows() {
    return session.snapshots().inherited().stream()
        .anyMatch(reads -> reads.versions().containsKey(table.location().url()));
  }

  private <R> R commit(TableOperation.Prepared<R> prepared) {
    base.ifPresent(conflicts::checkInheritedReads);
    if (prepared instanceof TableOperation.Unchanged<R> unchanged) {
      return unchanged.result();
    }
    var ready = (TableOperation.Ready<R>) prepared;
    return RACES.get(() -> race(ready), ConflictRetry.INTERRUPTED);
  }

  private <R> R race(TableOperation.Ready<R> ready) {
    Optional<TableSnapshot> committed = tryToCommit(ready, nextChange(ready));
    if (committed.isPresent()) {
      return ready.resultAt().apply(committed.get());
    }
    lostRace = true;
    throw Retry.after(
        new ConcurrentWriteException(
            "Other writers committed to %s first, %s times in a row. Nothing was committed."
                .formatted(table.name(), MAX_RACES)));
  }

  private Change nextChange(TableOperation.Ready<?> ready) {
    try {
      if (lostRace) {
        parent = Optional.of(rebase());
      }
      return changeAfter(ready, parent);
    } catch (StorageException e) {
      checkNotSweptAway(e);
      throw e;
    }
  }

  /**
   * @throws ConflictException if the work is not valid on that version
   */
  Change changeAfter(TableOperation.Ready<?> ready, Optional<TableSnapshot> version) {
    Change change = ready.changeAfter().apply(version);
    if (!version.equals(base) && !version.orElseThrow().holds(change.removed())) {
      throw new ConflictException(table.name());
    }
    checkName();
    for (TaskState state : states) {
      change = state.addTo(change, version);
    }
    return change;
  }

  private void checkName() {
    if (parent.isEmpty() && new StoredViews(sessions.lakehouse()).current(name).isPresent()) {
      throw StoredViews.notATable(name);
    }
  }

  /**
   * While a new table waits to be published, a view may take its name, or its schema come to be a
   * shortcut.
   */
  void checkPlace() {
    checkName();
    if (parent.isEmpty()) {
      sessions.lakehouse().checkNoShortcutTo(name, table, Optional.empty());
    }
  }

  /** Empty if another writer took the version. */
  private Optional<TableSnapshot> tryToCommit(TableOperation.Ready<?> ready, Change change) {
    try {
      Optional<TableSnapshot> committed =
          sessions
              .lakehouse()
              .draft()
              .map(draft -> StagedCommit.stage(draft, this, ready, parent, change))
              .orElseGet(() -> table.commit(parent, change));
      if (committed.isPresent()) {
        parent.ifPresentOrElse(
            snapshot -> LogCut.checkNotCutAfter(snapshot, begun),
            () -> sessions.lakehouse().noteCreated(name, committed.get()));
        keepFiles();
        author.reads().ifPresent(ReadSet::noteCommit);
      }
      return committed;
    } catch (CommitOutcomeUnknownException | Error e) {
      keepFiles();
      throw e;
    }
  }

  /** The rows of the table that its work rests on. */
  ScanFilter rowsRead() {
    return conflicts.rowsRead(dependsOnAllRows).or(conflicts.rowsInherited());
  }

  void discardFiles() {
    states.forEach(TaskState::discard);
    staging.discard();
  }

  private void keepFiles() {
    staging.keep();
    states.forEach(TaskState::keep);
  }

  /** The latest version, if the work that was valid on {@code parent} is valid on it too. */
  private TableSnapshot rebase() {
    TableSnapshot latest = table.latest().orElseThrow(() -> new ConflictException(table.name()));
    author.supervisor().checkParent(name, latest);
    conflicts.checkInheritedReads(latest);
    if (parent.isEmpty()
        || !latest.acceptsFilesOf(parent.get())
        || conflicts.changed(conflicts.rowsRead(dependsOnAllRows), parent.get(), latest)) {
      throw new ConflictException(table.name());
    }
    return latest;
  }

  @Override
  public void close() {
    try (session) {
      states.forEach(TaskState::close);
      staging.close();
    }
  }
}
