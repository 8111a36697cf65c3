package io.tealrun.internal.write;

import io.tealrun.CancelledException;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Change;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * One try at changing a table: the snapshot that it starts from, what it has read of that, and the
 * files that it has staged. Closing it deletes those files unless they were committed.
 */
public final class Transaction implements AutoCloseable {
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
  private final List<String> advice = new ArrayList<>();
  private final long begun = System.nanoTime();
  private boolean startsAnew;
  private WriteEngine engine = new DuckEngine(this);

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
  void checkNotSweptAway(TealrunException failure) {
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

  Conflicts conflicts() {
    return conflicts;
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
    conflicts.dependOnAllRows();
    return readFiles();
  }

  /** Keeps advice for the author, who hears it only if this try is the one that succeeds. */
  void advise(String remark) {
    advice.add(remark);
  }

  /** Whether it may have read the table's own rows so far, or used values made from them. */
  boolean dependsOnOwnRows() {
    return session.snapshots().hasRead(name) || inheritsOwnRows();
  }

  /** Whether it uses values that an earlier session made from the table's rows. */
  boolean inheritsOwnRows() {
    return session.snapshots().inherited().stream()
        .anyMatch(reads -> reads.versions().containsKey(table.location().url()));
  }

  private <R> R commit(TableOperation.Prepared<R> prepared) {
    base.ifPresent(conflicts::checkInheritedReads);
    R result;
    if (prepared instanceof TableOperation.Unchanged<R> unchanged) {
      sessions.lakehouse().draft().ifPresent(draft -> StagedCommit.stageRead(draft, this));
      result = unchanged.result();
    } else {
      result = new CommitRace<>(this, (TableOperation.Ready<R>) prepared, begun).run();
    }
    advice.forEach(author.supervisor()::advise);
    return result;
  }

  /**
   * The change that also commits its task states.
   *
   * @throws ConflictException if another writer has changed one
   */
  Change withStates(Change change, Optional<TableSnapshot> parent) {
    for (TaskState state : states) {
      change = state.addTo(change, parent);
    }
    return change;
  }

  void discardFiles() {
    states.forEach(TaskState::discard);
    staging.discard();
  }

  void keepFiles() {
    staging.keep();
    states.forEach(TaskState::keep);
  }

  @Override
  public void close() {
    try (session) {
      states.forEach(TaskState::close);
      staging.close();
    }
  }
}
