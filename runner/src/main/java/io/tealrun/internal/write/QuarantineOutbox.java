package io.tealrun.internal.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.tealrun.CancelledException;
import io.tealrun.Column;
import io.tealrun.Mode;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.WriteResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.ReadSet;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.CommitCache;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.StateFile;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Gets a table's bad rows to its quarantine table exactly once, though Delta cannot commit to two
 * tables together. They commit with the good rows, as task state. They are then appended to the
 * quarantine table under a batch id, and a last commit ends the state. Any later write can take
 * over at either point.
 */
public record QuarantineOutbox(Sessions sessions, TableName table, Author author) {
  /** What the commit of the good rows calls the batch id of the bad ones. */
  static final String BATCH_NOTE = "quarantineBatch";

  private static final String DELIVERY_NOTE = "quarantineOf";

  /** Each task has a state of its own, so that parallel tasks do not conflict. */
  private static final String STATE = "quarantine:";

  private static final String DELIVERER = "quarantine";
  private static final String KEY = "_batch_id";
  private static final String ROWS = "tealrun__quarantined";

  /** A column of the state's files, where rows may wait across an upgrade. */
  static final String MAY_REPEAT = "tealrun_may_repeat";

  /**
   * The table that takes a write's bad rows, if it has such checks. It throws if they do not suit
   * its options.
   */
  public static Optional<TableName> tableOf(WriteRequest write) {
    if (!write.checks().quarantine()) {
      return Optional.empty();
    }
    Quarantine.checkOptions(write);
    return Optional.of(tableOf(write.table()));
  }

  static TableName tableOf(TableName table) {
    return new TableName(table.lakehouse(), table.schema(), table.table() + "_quarantine");
  }

  /** Whether a commit is to a quarantine table. Running its task again does not repeat it. */
  public static boolean isDelivery(CommitInfo commit) {
    return commit.parameter(DELIVERY_NOTE).isPresent();
  }

  private static boolean holdsRows(Optional<TableSnapshot> snapshot) {
    return snapshot.isPresent() && !Batches.statesNamed(STATE, snapshot.get()).isEmpty();
  }

  /**
   * Has a query's rows commit with a transaction.
   *
   * @param mayRepeat whether those that the quarantine table has already are the same rows again
   */
  static void put(Transaction transaction, String rows, boolean mayRepeat) {
    TaskState state = transaction.state(stateOf(transaction.author()), KEY);
    if (state.query().isPresent()) {
      // Another run of the task has just left rows, which have to be delivered first.
      throw new ConflictException(transaction.table().name());
    }
    transaction
        .session()
        .duckdb()
        .execute(
            "CREATE TEMP TABLE %s AS SELECT *, %s AS %s FROM (%s)"
                .formatted(ROWS, mayRepeat, MAY_REPEAT, rows));
    state.put(ROWS);
  }

  /** The write, which first delivers any rows that wait, even if it has no checks itself. */
  public TableOperation<WriteResult> before(QueryWrite write) {
    if (write.replacesTable() || author.supervisor().refreshes()) {
      return beforeEmptying(write);
    }
    return transaction -> {
      if (holdsRows(transaction.base())) {
        deliver();
      }
      return write.prepare(transaction);
    };
  }

  /** An operation that may end the table's task state, and so commits only where no rows wait. */
  public <R> TableOperation<R> beforeEmptying(TableOperation<R> operation) {
    return transaction -> {
      if (holdsRows(transaction.base())) {
        deliver();
        throw new ConflictException(table.toString());
      }
      TableOperation.Prepared<R> prepared = operation.prepare(transaction);
      if (!(prepared instanceof TableOperation.Ready<R> ready)) {
        return prepared;
      }
      return new TableOperation.Ready<>(
          parent -> {
            if (holdsRows(parent)) {
              throw new ConflictException(table.toString());
            }
            return ready.changeAfter().apply(parent);
          },
          ready.resultAt());
    };
  }

  /** Delivers the rows that wait, and tells whether there were any. */
  public boolean deliver() {
    return deliverIf(state -> true);
  }

  /**
   * As {@link #deliver()}, for its author's rows alone, so that the history names the right task.
   */
  public boolean deliverOwn() {
    return deliverIf(stateOf(author)::equals);
  }

  private static String stateOf(Author author) {
    return STATE + author.ownTask();
  }

  private boolean deliverIf(Predicate<String> wanted) {
    List<String> states =
        sessions
            .lakehouse()
            .table(table)
            .latest()
            .map(latest -> Batches.statesNamed(STATE, latest).stream().filter(wanted).toList())
            .orElse(List.of());
    for (String state : states) {
      Transaction.run(
          sessions, table, unsupervised(author), transaction -> deliver(transaction, state));
    }
    return !states.isEmpty();
  }

  private TableOperation.Prepared<Boolean> deliver(Transaction transaction, String name) {
    TaskState state = transaction.state(name, KEY);
    String rows = state.query().orElse(null);
    if (rows == null) {
      return new TableOperation.Unchanged<>(false);
    }
    TableSnapshot base = transaction.base().orElseThrow();
    StateFile file = Batches.of(base).state(name).orElseThrow();
    String batch =
        transaction
            .session()
            .duckdb()
            .strings("SELECT %s FROM (%s) LIMIT 1".formatted(KEY, rows))
            .get(0);
    try {
      run(
          request(
              Task.sql(DELIVERER, Mode.APPEND).mergeSchema().batchId(batch).options(),
              session ->
                  newRows(
                      session,
                      new StateReader(transaction.table(), session).scan(List.of(file)),
                      base)));
    } catch (CancelledException e) {
      throw e;
    } catch (TealrunException e) {
      throw e.withMessage(
          "%s has taken its good rows, and keeps the bad ones until a later run can add them to %s. %s"
              .formatted(table, tableOf(table), e.getMessage()),
          e);
    }
    state.clear();
    return TaskState.commitAlone(transaction, Map.of(), committed -> true);
  }

  /**
   * Leaves out as many copies of a row as the quarantine table has from earlier loads of the same
   * input.
   */
  private String newRows(LakehouseSession session, String waiting, TableSnapshot source) {
    Session duckdb = session.duckdb();
    DeltaType.Struct schema =
        session.snapshots().definition(tableOf(table)).orElseGet(TableDefinition::empty).schema();
    String select =
        "SELECT "
            + QuarantineColumns.fitting(
                duckdb.describe("SELECT * EXCLUDE (%s) FROM %s".formatted(MAY_REPEAT, waiting)),
                schema);
    duckdb.execute("CREATE TEMP TABLE %s AS FROM %s".formatted(ROWS, waiting));
    boolean mayRepeat = duckdb.hasRows("SELECT 1 FROM %s WHERE %s".formatted(ROWS, MAY_REPEAT));
    List<String> undone = mayRepeat ? List.of() : undoneBatches(source);
    if (!Stream.of("_row_hash", "_reasons", "_task", KEY)
            .allMatch(name -> schema.field(name).isPresent())
        || (!mayRepeat && undone.isEmpty())) {
      return select + " FROM " + ROWS;
    }
    String task =
        duckdb.strings("SELECT coalesce(_task, '') FROM %s LIMIT 1".formatted(ROWS)).get(0);
    // A plain filter spares it the files of other tasks, and conflicts with them.
    String earlier =
        "FROM %s WHERE _task %s AND %s"
            .formatted(
                tableOf(table).parts().stream().map(Quote::identifier).collect(joining(".")),
                task.isEmpty() ? "IS NULL" : "= " + Quote.string(task),
                mayRepeat ? "true" : "list_contains(" + Quote.list(undone) + ", " + KEY + ")");
    return """
        %s FROM %s LEFT JOIN (SELECT _row_hash AS tealrun__hash, _reasons AS tealrun__reasons, count(*) AS tealrun__times %s GROUP BY ALL)
        ON _row_hash IS NOT DISTINCT FROM tealrun__hash AND _reasons IS NOT DISTINCT FROM tealrun__reasons
        QUALIFY row_number() OVER (PARTITION BY _row_hash, _reasons) > coalesce(tealrun__times, 0)"""
        .formatted(select, ROWS, earlier);
  }

  /**
   * Those of the appends that a restore has taken back, whose input is likely to be loaded again.
   */
  private static List<String> undoneBatches(TableSnapshot source) {
    var cache = new CommitCache();
    Set<Long> inEffect = History.inEffect(source, cache).map(CommitInfo::version).collect(toSet());
    return History.newestFirst(source, cache)
        .filter(commit -> !inEffect.contains(commit.version()))
        .flatMap(commit -> commit.parameter(BATCH_NOTE).stream())
        .toList();
  }

  /**
   * Makes sure that the quarantine table is there for its readers, though no row may have been bad.
   *
   * @param columns the query's; none if it has not run
   */
  public void createTable(List<Column> columns) {
    if (!sessions.lakehouse().table(tableOf(table)).exists()) {
      sessions
          .lakehouse()
          .table(table)
          .latest()
          .ifPresent(latest -> run(creation(columns, latest.definition())));
    }
  }

  /** What the quarantine table of a planned write has at least; empty if it exists by then. */
  public Optional<TableDefinition> planTable(List<Column> columns, TableDefinition planned) {
    return QueryWrite.of(creation(columns, planned)).plan(sessions, (session, statement) -> {});
  }

  private WriteRequest creation(List<Column> columns, TableDefinition definition) {
    return request(
        WriteOptions.of(Mode.IGNORE),
        session ->
            new QuarantineColumns(session.duckdb())
                .emptyQuery(
                    columns.isEmpty() ? definition.columns() : columns,
                    definition.schema(),
                    author));
  }

  private void run(WriteRequest request) {
    Author writer =
        unsupervised(author.supervisor().beforeChange(request.table(), author))
            .noting(Map.of(DELIVERY_NOTE, table.toString()));
    Transaction.run(sessions, request.table(), writer, QueryWrite.of(request.from(writer)));
  }

  private WriteRequest request(WriteOptions options, Function<LakehouseSession, String> query) {
    String source = "The quarantine of " + table;
    // A batch id is a task's own, and this one has to be the same whichever task delivers.
    return WriteRequest.of(
            tableOf(table),
            options,
            List.of(new Statement(source, 1, "FROM tealrun__delivered").parsed()),
            Map.of(),
            Author.ofTask(DELIVERER, Optional.empty()))
        .preparedBy(
            session ->
                session.run(
                    new Statement(
                            source,
                            1,
                            "CREATE TEMP VIEW tealrun__delivered AS " + query.apply(session))
                        .parsed()));
  }

  /**
   * A delivery is right whoever else makes it, whatever the task has read, and in a full refresh
   * too.
   */
  private static Author unsupervised(Author author) {
    return author.under(Author.Supervisor.NONE).reading(new ReadSet("a quarantine"));
  }
}
