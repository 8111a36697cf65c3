package io.tealrun.internal.catalog;

import static io.tealrun.internal.catalog.SessionCatalog.SHARED_SCHEMA;
import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.catalog.CatalogEntry.Variable;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.DefinitionEdits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Attach;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.CreateTable;
import io.tealrun.internal.sql.ParsedStatement.CreateView;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.ParsedStatement.DropObject;
import io.tealrun.internal.sql.ParsedStatement.ObjectType;
import io.tealrun.internal.sql.ParsedStatement.SetVariable;
import io.tealrun.internal.sql.ParsedStatement.Setting;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps what one session's statements make or change: a task's in the session's own layer of the
 * catalog, and the connection's where every later session finds it.
 */
final class SessionEffects {
  private static final Map<String, String> QUALIFIERS =
      Map.of("TYPE", SHARED_SCHEMA, "SEQUENCE", SHARED_SCHEMA, "SCHEMA", "memory");
  private static final String VARIABLES = "memory.tealrun__variables";

  private final Session session;
  private final Lakehouse lakehouse;
  private final Catalog connection;
  private final Catalog task;
  private final SessionCatalog catalog;
  private final TableViews views;
  private final ReadSet reads = new ReadSet("this statement");

  /** Gives the session the variables that earlier ones have kept. */
  SessionEffects(
      Session session,
      Sessions sessions,
      SessionCatalog catalog,
      Snapshots snapshots,
      TableViews views) {
    this.session = session;
    this.lakehouse = sessions.lakehouse();
    this.connection = sessions.catalog();
    this.task = catalog.names();
    this.catalog = catalog;
    this.views = views;
    snapshots.reportTo(reads);
    for (String name : connection.all(Variable.class).keySet()) {
      session.execute("SET VARIABLE " + identifier(name) + " = (FROM " + holderOf(name) + ")");
    }
  }

  /**
   * Leaves what this session has read with the connection's tables that a statement has changed.
   */
  void noteChanges(References references) {
    for (List<String> name : references.changed()) {
      sharedTable(name)
          .map(List::of)
          .orElseGet(() -> new PossibleUses(task).tablesElsewhere(name))
          .forEach(table -> table.reads().noteAll(reads));
    }
  }

  private Optional<TemporaryTable> sharedTable(List<String> name) {
    return task.candidates(name).stream()
        .filter(entry -> entry instanceof TemporaryTable && entry.layer() != Catalog.Layer.TASK)
        .map(TemporaryTable.class::cast)
        .findFirst();
  }

  /** Runs a task's statement, and takes in its effect. */
  void runOwn(ParsedStatement statement, Supplier<KeptRows> run) {
    ParsedStatement effect = statement.executed();
    boolean shared =
        (effect instanceof Change || effect.dropsTable())
            && sharedTable(effect.target()).isPresent();
    runIn(shared ? connection : task, effect, run);
    if (effect instanceof Drop drop && drop.type() == ObjectType.VIEW) {
      catalog.forgetView(drop.targetName());
    } else if (effect instanceof Create create && create.makesRelation() && create.ifNotExists()) {
      aliasStandIn(create);
    }
  }

  /** A stand-in answers to its table's full name too. */
  private void aliasStandIn(Create standIn) {
    Optional<TableName> name = lakehouse.name(standIn.target());
    if (standIn.target().size() == 1 && name.isPresent()) {
      String table = "." + identifier(name.get().table());
      session.execute(
          "CREATE OR REPLACE VIEW "
              + views.createSchema(name.get().schema())
              + table
              + " AS FROM "
              + (standIn.temporary() ? "temp.main" : catalog.ownSchema())
              + table);
    }
  }

  /**
   * The statement that makes its object last. DuckDB's TEMP objects belong to one session, whereas
   * ours belong to the connection.
   */
  static Statement lasting(ParsedStatement statement) {
    ParsedStatement effect = statement.executed();
    String qualifier = "";
    boolean dropsTemporary =
        effect.dropsTable()
            && effect.target().size() > 1
            && effect.target().get(0).equalsIgnoreCase("temp");
    if (dropsTemporary || (effect instanceof CreateTable && effect.target().size() == 1)) {
      qualifier = SHARED_SCHEMA;
    } else if (effect instanceof CreateObject create && create.name().size() == 1) {
      qualifier = QUALIFIERS.getOrDefault(create.type(), "");
    } else if (effect instanceof DropObject drop && drop.name().size() == 1) {
      qualifier = QUALIFIERS.getOrDefault(drop.type(), "");
    } else if (!(effect instanceof Create)) {
      return statement.statement();
    }
    return DefinitionEdits.relocate(statement.statement(), qualifier);
  }

  /** Runs a statement of the connection, and keeps its effect for later sessions. */
  KeptRows runShared(ParsedStatement statement, Supplier<KeptRows> run) {
    ParsedStatement effect = statement.executed();
    String name = effect.targetName();
    // The earlier definition has to be there for DuckDB to replace, drop or defend it.
    if (effect instanceof Drop) {
      catalog.loadMacro(name);
    }
    if ((effect instanceof CreateView || effect instanceof Drop)
        && task.find(View.class, name).isPresent()) {
      session.createPlaceholderView(name);
    }
    return runIn(connection, effect, run);
  }

  /** What runs the final text of a view's or a macro's definition. */
  Function<String, KeptRows> maker(Statement definition) {
    return definition.parsed() instanceof CreateView view
            && view.target().size() == 1
            && !view.temporary()
            && view.query().isPresent()
        ? sql -> session.createView(view.targetName(), view.query().get().text(), sql)
        : session::keep;
  }

  /** Saves what later sessions need of a statement that has run, and gives the one to remember. */
  private ParsedStatement keep(ParsedStatement effect) {
    String name = effect.targetName();
    if (effect instanceof Setting && effect.readsVariables()) {
      // Later sessions need the value that the variable has now.
      String value =
          session.strings("SELECT current_setting(" + string(name) + ")::VARCHAR").get(0);
      return effect
          .statement()
          .withText("SET " + identifier(name) + " = " + string(value))
          .parsed();
    } else if (effect instanceof SetVariable) {
      // Two sessions that change DuckDB's catalog at once would conflict.
      synchronized (connection) {
        session.execute(
            "CREATE SCHEMA IF NOT EXISTS %s; CREATE OR REPLACE TABLE %s AS SELECT getvariable(%s) AS value"
                .formatted(VARIABLES, holderOf(name), string(name)));
      }
    }
    return effect;
  }

  private KeptRows runIn(Catalog layer, ParsedStatement effect, Supplier<KeptRows> run) {
    if (!(effect instanceof Attach attach)) {
      KeptRows rows = run.get();
      layer.apply(layer == connection ? keep(effect) : effect, Set.of(), reads);
      return rows;
    }
    // Only DuckDB knows the name of a database that has no alias.
    List<String> before = databases();
    KeptRows rows = run.get();
    for (String name : databases()) {
      if (!before.contains(name)) {
        layer.apply(
            new Attach(attach.statement(), Names.fold(name), attach.inMemory(), attach.readOnly()),
            Set.of());
        if (layer == task) {
          session.detachAtClose(name);
        }
      }
    }
    return rows;
  }

  private List<String> databases() {
    return session.strings(
        "SELECT database_name FROM duckdb_databases() WHERE " + Database.NOT_OWN_SQL);
  }

  /** The table that keeps a variable's value between sessions. */
  private static String holderOf(String variable) {
    return VARIABLES + "." + identifier(variable);
  }
}
