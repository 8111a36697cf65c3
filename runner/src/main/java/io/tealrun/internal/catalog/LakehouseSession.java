package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.internal.delta.DataFile;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Expected;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.FileRequests;
import io.tealrun.internal.files.FilesSeen;
import io.tealrun.internal.formats.FileColumn;
import io.tealrun.internal.formats.TargetTypes;
import io.tealrun.internal.scan.ColumnRange;
import io.tealrun.internal.scan.Footers;
import io.tealrun.internal.scan.LocalCopies;
import io.tealrun.internal.scan.ScanFilter;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.CreateMacro;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Explain;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.storage.CacheLease;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs users' SQL in one DuckDB session, with the lakehouse's tables in view, each at one version.
 * A statement is checked, its names are loaded or rewritten, its tables are given the files that it
 * needs, and then it runs. For one thread.
 */
public final class LakehouseSession implements AutoCloseable {
  private static final String PROBED = "tealrun__probed";

  private final Session session;
  private final Lakehouse lakehouse;
  private final Catalog connection;
  private final Snapshots snapshots;
  private final SessionCatalog catalog;
  private final SessionEffects effects;
  private final DuckParser parser;
  private final CacheLease lease;
  private final FileRequests files;

  private final TableViews views;
  private final Footers footers;
  private final StatementRewriter rewriter;
  private final BoundRunner runner;
  private final ExactInserts inserts;
  private final StatementClock clock;
  private final Optional<Path> baseFolder;

  LakehouseSession(Sessions sessions, Session session, Optional<Path> baseFolder) {
    this.session = session;
    this.lakehouse = sessions.lakehouse();
    this.connection = sessions.catalog();
    this.snapshots = new Snapshots(lakehouse, sessions.catalog());
    this.lease = lakehouse.stores().cache().lease();
    session.atClose(lease::close);
    this.footers = sessions.footers();
    this.views = new TableViews(session, sessions.probe(), new LocalCopies(lease), footers);
    session.atClose(() -> snapshots.finish(views.filters()));
    this.files =
        new FileRequests(
            session, lakehouse.stores(), lakehouse.pendingFiles(), lease, this::noteFiles);
    this.parser = new DuckParser(session);
    this.clock = new StatementClock(session);
    this.baseFolder = baseFolder;
    this.catalog = new SessionCatalog(session, sessions, snapshots, views, this::define);
    this.effects = new SessionEffects(session, sessions, catalog, snapshots, views);
    var names = new NameRewriter(session, lakehouse, snapshots, views, catalog, baseFolder);
    var changes = new TableChanges(session, lakehouse, snapshots, views, catalog, baseFolder);
    this.rewriter =
        new StatementRewriter(
            session,
            parser,
            lakehouse,
            connection,
            catalog,
            names,
            changes,
            new LoggedCount(catalog, snapshots, views),
            files);
    this.runner =
        new BoundRunner(lakehouse, parser, snapshots, catalog, effects, rewriter, files, views);
    this.inserts = new ExactInserts(session, files.reads(), runner);
  }

  /** The session itself, for SQL that tealrun writes. */
  public Session duckdb() {
    return session;
  }

  /** The local copies of remote files that this session uses. */
  public CacheLease lease() {
    return lease;
  }

  public Snapshots snapshots() {
    return snapshots;
  }

  /**
   * The session's version of a table, for an engine whose filters it does not see. Any row counts
   * as read.
   */
  public Optional<TableSnapshot> readWhole(TableName name) {
    Optional<TableSnapshot> snapshot = snapshots.read(name);
    snapshot.ifPresent(read -> views.dependOnAllRows(read.table()));
    return snapshot;
  }

  /** Says which columns the rows of files may go to, which settles what the files leave open. */
  public void expect(Supplier<TargetTypes> types) {
    inserts.expect(types);
  }

  /** Says who knows what {@code changes} is to give. */
  public void follow(ChangeFollower follower) {
    rewriter.changes().follow(follower);
  }

  /** Whether its SQL has taken the rows of {@code changes} without asking for their types. */
  public boolean takesChangesBlindly() {
    return rewriter.changes().areTakenBlindly();
  }

  public FilesSeen filesSeen() {
    return files.reads().seen();
  }

  /** The size of the files that its SQL has been given, those of tables included. */
  public long bytesInView() {
    return views.bytes() + filesSeen().bytes();
  }

  private void noteFiles(List<FileColumn> columns, List<String> notes) {
    inserts.noteFiles(columns);
    snapshots.noteFiles(columns, notes);
  }

  /** Runs a statement of a task. What it makes ends with this session. */
  public void run(ParsedStatement statement) {
    if (statement.executed() instanceof CreateMacro macro && macro.target().size() > 1) {
      session.noteLastingMacro();
    }
    if (catalog.admit(statement.unexplained())) {
      effects.runOwn(
          statement,
          () ->
              new SettingScope(session).runOwn(statement, scoped -> query(scoped, session::keep)));
    }
  }

  /**
   * Keeps rows as a temporary table of the connection. {@code load} fetches them, and gives their
   * query.
   */
  public void register(String name, Supplier<String> load) {

    runShared(
        new Statement(
                "register " + name,
                1,
                "CREATE OR REPLACE TEMP TABLE " + identifier(name) + " AS " + load.get())
            .parsed());
    // Errors then say that it is refreshed by registering it again.
    connection
        .find(CatalogEntry.TemporaryTable.class, name)
        .ifPresent(table -> table.reads().rename("source " + name));
  }

  /** Runs a statement whose effect later sessions see too. */
  public KeptRows runShared(ParsedStatement written) {
    ParsedStatement statement = new SettingScope(session).asMeant(written);
    StatementRules.checkShared(statement.unexplained(), catalog);
    if (!catalog.admit(statement.unexplained())) {
      return KeptRows.NONE;
    }
    Statement lasting = SessionEffects.lasting(statement);
    if (statement.executed() instanceof CreateView || statement.executed() instanceof CreateMacro) {
      // It has to find its files from whichever folder it is used in.
      Statement definition = rewriter.resolvePaths(lasting, baseFolder, new Edits(lasting));
      return effects.runShared(
          definition.parsed(),
          () -> start(definition, Optional.empty(), effects.maker(definition)));
    }
    return effects.runShared(statement, () -> query(lasting, session::keep));
  }

  /**
   * Binds what a query reads and gives {@code action} its final text. SQL that the action wraps
   * around that text must add no line before it, so that errors point at the user's line.
   */
  public <T> T query(Statement query, Function<String, T> action) {
    return start(query, baseFolder, action);
  }

  /** As {@link #query}, for SQL that belongs to the last statement, and so sees the same clock. */
  public <T> T followUp(Statement query, Function<String, T> action) {
    clock.holdFor(query.references(parser));
    return files.during(query, () -> bindAndRun(query, baseFolder, action));
  }

  /** The name of a new view, which SQL given to {@link #followUp} can read. */
  public String view(TableScan source) {
    return catalog.sparkText().noteOwn(views.own().add(source), source);
  }

  /** As {@link #view}, for SQL that keeps to the rows within these ranges. */
  public String view(TableScan source, List<ColumnRange> ranges) {
    return catalog.sparkText().noteOwn(views.own().add(source, ranges), source);
  }

  /** As {@link #view}, of every row and column, and under this name. */
  public void defineView(String name, TableScan source) {
    views.own().defineAs(name, source);
    catalog.sparkText().noteOwn(identifier(name), source);
  }

  /** Says that DuckDB has written these files, all from the same columns. */
  public void noteWritten(DeltaTable table, List<DataFile> written, Struct columns) {
    footers.noteWritten(table, written, columns);
  }

  /**
   * The files of a scan that could hold a row of a query, judged by the log alone.
   *
   * @param query makes the query from the name of a view of the scan
   */
  public List<DataFile> filesFor(TableScan source, Function<String, Statement> query) {
    // The plan of a query that reads more might hold only for the rows that are there.
    References references = query.apply(PROBED).references(parser);
    if (source.files().isEmpty() || !references.dependOnlyOn(PROBED)) {
      return source.files();
    }
    clock.holdFor(references);
    catalog.loadFunctions(references);
    return views.own().select(source, view -> query.apply(view).text());
  }

  /** The files of a scan that hold a column which its table has dropped. */
  public List<DataFile> filesWithDroppedColumns(TableScan source) {
    return views.withDroppedColumns(source);
  }

  /** A query's columns. No file is fetched for them, unless they depend on its rows. */
  public List<Column> describe(Statement query) {
    References references = query.references(parser);
    if (references.has(Effect.Kind.DYNAMIC_PIVOT) || references.has(Effect.Kind.UNPARSED)) {
      return query(query, sql -> session.describe("FROM (" + sql + "\n)"));
    }
    return withoutRows(query, session::describe);
  }

  /** Has DuckDB bind a statement, and so throw what is wrong with it, without reading a row. */
  public void bindOnly(Statement statement) {
    withoutRows(statement, sql -> session.keep("EXPLAIN " + sql));
  }

  private <T> T withoutRows(Statement statement, Function<String, T> action) {
    clock.advanceFor(statement.references(parser));
    return files.during(
        statement,
        () -> runner.run(statement, bind(statement, baseFolder), /* readsRows= */ false, action));
  }

  /** Binds the query of a view that is to be stored, and refuses one that cannot be. */
  public BoundView bindView(TableName name, Statement query, List<String> columns) {
    return catalog.storedViews().bind(name, query, columns, baseFolder.orElse(Path.of("")));
  }

  Optional<List<Column>> columnsOfView(TableName name) {
    return catalog.storedView(name).map(view -> session.describe("FROM " + view));
  }

  /** Whether a query that has been bound may get a CHAR(n) or collated column from computed SQL. */
  public boolean mayHideSparkText(Statement query) {
    return catalog.sparkText().mayBeHiddenIn(query);
  }

  /** What names stand for in this session, with the task's own views and macros. */
  public Catalog names() {
    return catalog.names();
  }

  /** What the connection holds or, in a plan, will hold. */
  public Catalog connectionCatalog() {
    return connection;
  }

  /** The rows of a table that its statements so far could have used, if they were worked out. */
  public Optional<ScanFilter> scanFilter(DeltaTable table) {
    return Optional.ofNullable(views.filters().get(table.location().url()));
  }

  /** Streams a query. Closing the rows closes this session. */
  public Rows stream(Statement query, Expected expected) {
    if (query.parsed() instanceof Explain) {
      KeptRows plan = query(query, session::keep).plus(List.of("files", views.report()));
      close();
      return plan.open();
    }
    return query(
        query, sql -> session.stream(sql, expected, error -> files.withUrls(error.at(query))));
  }

  /** Makes a view or a macro of the connection, for the statement that is being bound. */
  private void define(Statement definition) {
    clock.holdFor(definition.references(parser));
    files.during(
        definition, () -> bindAndRun(definition, Optional.empty(), effects.maker(definition)));
    session.expectSpelledOut(false); // What holds for its body need not hold for that statement.
  }

  private <T> T start(Statement statement, Optional<Path> base, Function<String, T> action) {
    clock.advanceFor(statement.references(parser));
    inserts.startStatement();
    return files.during(statement, () -> bindAndRun(statement, base, action));
  }

  private Statement bind(Statement written, Optional<Path> base) {
    References references = written.references(parser);
    session.expectSpelledOut(false);
    Statement bound = rewriter.bind(written, references, base);
    // References tell nothing of what a PRAGMA or an EXPORT reads.
    session.expectSpelledOut(
        written.parsed().query().isPresent() && catalog.isSpelledOut(references));
    return bound;
  }

  private <T> T bindAndRun(Statement written, Optional<Path> base, Function<String, T> action) {
    References references = written.references(parser);
    lakehouse.checkAllowed(written, catalog.names(), parser);
    if (written.parsed() instanceof CreateMacro macro) {
      clock.release(macro.targetName());
    }
    snapshots.notePathsIn(written, references);
    return inserts.run(written, bind(written, base), action);
  }

  @Override
  public void close() {
    session.close();
  }
}
