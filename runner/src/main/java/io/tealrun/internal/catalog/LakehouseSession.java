package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Rows;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.RelativePaths;
import io.tealrun.internal.files.RemoteFiles;
import io.tealrun.internal.scan.LocalCopies;
import io.tealrun.internal.scan.ScanFilter;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Command.Kind;
import io.tealrun.internal.sql.Command.Modifier;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.storage.CacheLease;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs users' SQL with the lakehouse's tables in view, each at one version. For one thread. */
public final class LakehouseSession implements AutoCloseable {
  private final Session session;
  private final Lakehouse lakehouse;
  private final SharedObjects shared;
  private final Snapshots snapshots;
  private final Binder binder;
  private final CacheLease lease;
  private final RemoteFiles files;
  private final Guard guard;
  private final TableViews views;
  private final TableReferences references;
  private final StatementClock clock;
  private final Optional<Path> baseFolder;

  LakehouseSession(Sessions sessions, Session session, Optional<Path> baseFolder) {
    this.session = session;
    this.lakehouse = sessions.lakehouse();
    this.shared = sessions.shared();
    this.snapshots = new Snapshots(lakehouse, sessions.catalog());
    this.lease = lakehouse.stores().cache().lease();
    session.atClose(lease::close);
    this.views =
        new TableViews(session, sessions.probe(), new LocalCopies(lease), sessions.footers());
    this.files = new RemoteFiles(session, lakehouse.stores(), lease);
    this.references = new TableReferences(session, lakehouse, snapshots, views, baseFolder);
    this.clock = new StatementClock(session);
    this.binder = new Binder(session, lakehouse, shared, snapshots, views, this::execute);
    this.guard = new Guard(session, lakehouse, snapshots, binder, views);
    this.baseFolder = baseFolder;
    createIn(ownSchema(), SharedObjects.SCHEMA);
    shared.applyTo(session);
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

  /** Runs a statement of a task. What it makes ends with this session. */
  public void run(ParsedStatement parsed) {
    Command command = Command.of(parsed.statement());
    if (!guard.admit(command)) {
      return;
    }
    Set<String> before = command.kind() == Kind.ATTACH ? databases() : Set.of();
    execute(Command.of(resolvePaths(command.statement())));
    if (command.kind() == Kind.ATTACH) {
      databases().stream().filter(name -> !before.contains(name)).forEach(session::detachAtClose);
    } else if (command.has(Modifier.IF_NOT_EXISTS)
        && command.target().size() == 1
        && command.kind() != Kind.CREATE_MACRO) {
      // A stand-in answers to its table's full name too.
      String schema = command.has(Modifier.TEMPORARY) ? "temp.main" : ownSchema();
      lakehouse
          .name(command.target())
          .ifPresent(
              name ->
                  session.execute(
                      "CREATE OR REPLACE VIEW "
                          + views.createSchema(name.schema())
                          + "."
                          + identifier(name.table())
                          + " AS FROM "
                          + schema
                          + "."
                          + identifier(name.table())));
    }
  }

  /**
   * Keeps rows as a temporary table of the connection. {@code load} fetches them, and gives their
   * query.
   */
  public void register(String name, Supplier<String> load) {
    var reads = new ReadSet("source " + name);
    snapshots.reportTo(reads);
    runShared(
        new Statement(
                "register " + name,
                1,
                "CREATE OR REPLACE TEMP TABLE " + identifier(name) + " AS " + load.get())
            .parsed());
    shared.keepSourceReads(name, reads);
  }

  /** Runs a statement whose effect later sessions see too. */
  public KeptRows runShared(ParsedStatement parsed) {
    Command command = Command.of(parsed.statement());
    if (!guard.admitShared(command)) {
      return KeptRows.NONE;
    }
    // The earlier definition has to be there for DuckDB to replace, drop or defend it.
    if (command.kind() == Kind.CREATE_MACRO || command.kind() == Kind.DROP) {
      binder.bindMacro(command.targetKey());
    }
    if ((command.kind() == Kind.CREATE_VIEW || command.kind() == Kind.DROP)
        && shared.view(command.targetKey()).isPresent()) {
      session.execute("CREATE VIEW " + identifier(command.targetKey()) + " AS SELECT 1");
    }
    var reads = new ReadSet("SET VARIABLE " + command.targetKey());
    snapshots.reportTo(reads);
    Command lasting = Command.of(resolvePaths(withoutTemporary(command)));
    KeptRows rows =
        bound(
            lasting,
            sql -> {
              if (command.kind() != Kind.CREATE_TABLE && command.kind() != Kind.CREATE_OTHER) {
                return session.keep(sql);
              }
              createIn(SharedObjects.SCHEMA, ownSchema());
              try {
                return session.keep(sql);
              } finally {
                createIn(ownSchema(), SharedObjects.SCHEMA);
              }
            });
    shared.keep(lasting, session);
    if (command.kind() == Kind.SET_VARIABLE) {
      shared.keepReads(command.targetKey(), reads);
    }
    return rows;
  }

  /**
   * Binds what a query reads and gives {@code action} its final text. SQL that the action wraps
   * around that text must add no line before it, so that errors point at the user's line.
   */
  public <T> T query(Statement query, Function<String, T> action) {
    return bound(Command.of(resolvePaths(ShowTables.answer(query, lakehouse, shared))), action);
  }

  /** As {@link #query}, for SQL that belongs to the last statement, and so sees the same clock. */
  public <T> T followUp(Statement query, Function<String, T> action) {
    clock.holdFor(query);
    return files.during(() -> bindAndRun(Command.of(resolvePaths(query)), action));
  }

  /** The name of a new view, which SQL given to {@link #followUp} can read. */
  public String view(TableScan source) {
    return views.addApart(source);
  }

  /** The rows of a table that its statements so far could have used, if they were worked out. */
  public Optional<ScanFilter> scanFilter(DeltaTable table) {
    return Optional.ofNullable(views.filters().get(table.location().url()));
  }

  /** Streams a query. Closing the rows closes this session. */
  public Rows stream(Statement query) {
    if (Command.of(query).kind() == Kind.EXPLAIN) {
      KeptRows plan = query(query, session::keep).plus(List.of("files", views.report()));
      close();
      return plan.open();
    }
    return query(query, sql -> session.stream(sql, error -> files.withUrls(error.at(query))));
  }

  private void execute(Command command) {
    bound(command, session::keep);
    binder.note(command);
  }

  private <T> T bound(Command written, Function<String, T> action) {
    clock.advanceFor(written.statement());
    return files.during(() -> bindAndRun(written, action));
  }

  private <T> T bindAndRun(Command written, Function<String, T> action) {
    Command command = Command.of(files.redirect(references.bind(written.statement())));
    boolean parsed = binder.bindNamedBy(command);
    while (true) {
      try {
        prepareViews(command, parsed);
        return action.apply(command.statement().text());
      } catch (DuckException e) {
        if (files.supply(e, command.statement())) {
          continue;
        }
        String missing = e.missingTable().orElseThrow(() -> e.at(command.statement()));
        if (!binder.bindMissing(missing, command.statement())) {
          throw e.at(
              command.statement(),
              "Table "
                  + missing
                  + " does not exist."
                  + Suggestions.didYouMean(missing, lakehouse.tables(lakehouse.schema())));
        }
      }
    }
  }

  private void prepareViews(Command command, boolean parsed) {
    if (command.kind() == Kind.CREATE_VIEW || command.kind() == Kind.CREATE_MACRO) {
      views.prepareColumns();
    } else if (!parsed) {
      // A dynamic PIVOT reads rows while it is being planned.
      views.prepareAllFiles();
    } else {
      String text =
          command.kind() == Kind.INSERT
              ? command.statement().text()
              : command.query().orElseThrow().text();
      files.raiseRequests(text, views);
      views.prepareFor(text);
    }
  }

  private Statement resolvePaths(Statement statement) {
    return baseFolder.map(folder -> RelativePaths.resolve(statement, folder)).orElse(statement);
  }

  /** DuckDB's TEMP objects belong to one session, whereas ours belong to the connection. */
  private static Statement withoutTemporary(Command command) {
    var edits = new Edits(command.statement());
    command.statement().tokens().stream()
        .filter(
            token -> command.has(Modifier.TEMPORARY) && (token.is("TEMP") || token.is("TEMPORARY")))
        .findFirst()
        .ifPresent(token -> edits.replace(token.offset(), token.end(), ""));
    return edits.apply();
  }

  /** New objects go to the first schema. Both come before the lakehouse's tables. */
  private void createIn(String first, String second) {
    session.execute(
        "SET search_path = "
            + string(first + "," + second + "," + views.createSchema(lakehouse.schema())));
  }

  private String ownSchema() {
    return session.catalog() + ".main";
  }

  private Set<String> databases() {
    return Set.copyOf(
        session.strings(
            "SELECT database_name FROM duckdb_databases() WHERE database_name NOT LIKE 'tealrun%'"));
  }

  @Override
  public void close() {
    session.close();
  }
}
