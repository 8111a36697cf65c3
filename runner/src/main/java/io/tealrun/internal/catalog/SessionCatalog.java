package io.tealrun.internal.catalog;

import static io.tealrun.internal.sql.Quote.identifier;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.CatalogEntry.Definition;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.catalog.CatalogEntry.Materialized;
import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.catalog.CatalogEntry.Variable;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.duckdb.DuckException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.scan.TableScan;
import io.tealrun.internal.scan.TableViews;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes what a statement's names resolve to exist in one DuckDB session. A lakehouse table becomes
 * a view over the session's snapshot, and {@link SessionViews} makes the stored views. The
 * connection's views and macros are made anew, so that they read those snapshots. Its temporary
 * tables, variables and types are there already, and pass on what they were read from.
 */
final class SessionCatalog {
  /** Holds the connection's temporary tables, and is on every session's search path. */
  static final String SHARED_SCHEMA = "memory.main";

  private static final Pattern MISSING_FUNCTION =
      Pattern.compile("Function with name (.+?) does not exist");

  private final Session session;
  private final Lakehouse lakehouse;

  private final Catalog task;
  private final Snapshots snapshots;
  private final TableViews views;
  private final Consumer<Statement> define;
  private final SparkText sparkText;
  private final SessionViews stored;
  private final InformationSchema informationSchema;

  /** While a stored view is being made, which uses none of the connection's objects. */
  private boolean inStoredView;

  /** The connection's views and macros that have been made here, by type and name. */
  private final Set<List<?>> defined = new HashSet<>();

  /** {@code define} runs the statement that makes a view or macro of the connection. */
  SessionCatalog(
      Session session,
      Sessions sessions,
      Snapshots snapshots,
      TableViews views,
      Consumer<Statement> define) {
    this.session = session;
    this.lakehouse = sessions.lakehouse();
    this.task = sessions.catalog().overlay(Catalog.Layer.TASK);
    this.snapshots = snapshots;
    this.views = views;
    this.define = define;
    this.sparkText = new SparkText(session, views, task);
    this.stored =
        new SessionViews(
            new ViewRules(session, lakehouse, this), snapshots, views, this::defineStored);
    this.informationSchema = new InformationSchema(session, sessions, views);

    // New objects go to the first schema. Both come before the lakehouse's tables.
    views.searchIn(ownSchema() + "," + SHARED_SCHEMA, lakehouse.schema());
  }

  /** The session's layer of the catalog. */
  Catalog names() {
    return task;
  }

  Optional<CatalogEntry> resolve(List<String> name) {
    return task.resolve(name, this::exists);
  }

  /** Whether the name means a lakehouse table or a stored view that exists. */
  boolean isLakehouseTable(List<String> name) {
    return resolve(name).orElse(null) instanceof LakehouseTable table && exists(table.name());
  }

  private boolean exists(TableName name) {
    return isTable(name) || snapshots.view(name).isPresent();
  }

  boolean isTable(TableName table) {
    return lakehouse.name(table.parts()).isPresent() && snapshots.exists(table);
  }

  /** The stored view that a name means, if it means one. */
  Optional<TableName> storedViewCalled(List<String> name) {
    return resolve(name).orElse(null) instanceof LakehouseTable entry
            && !isTable(entry.name())
            && exists(entry.name())
        ? Optional.of(entry.name())
        : Optional.empty();
  }

  /** Makes the stored view of that name, if there is one, and gives DuckDB's name for it. */
  Optional<String> storedView(TableName name) {
    return stored.load(name);
  }

  /** The view that is to be read in place of a listing of {@code information_schema}. */
  Optional<String> listing(List<String> name) {
    return informationSchema.ownListing(name);
  }

  SparkText sparkText() {
    return sparkText;
  }

  SessionViews storedViews() {
    return stored;
  }

  private void defineStored(Statement view) {
    inStoredView = true;
    try {
      define.accept(view);
    } finally {
      inStoredView = false;
    }
  }

  /** DuckDB lets a session's macro take the place of a function, even inside a view. */
  void checkStoredViews() {
    stored
        .callers()
        .forEach(
            (function, view) -> {
              for (Definition macro : task.macros(function)) {
                if (macro instanceof CatalogEntry.TableMacro
                    || macro.layer() == Catalog.Layer.TASK
                    || defined.contains(List.of(macro.getClass(), function))) {
                  throw new QueryException(
                      "The macro %s would take the place of the function that view %s calls. Give the macro another name."
                          .formatted(function, view));
                }
              }
            });
  }

  /**
   * Whether a statement that has been bound reads nothing but the relations that it spells out, all
   * of which are here. The body of a view or a macro is judged as it is made.
   */
  boolean isSpelledOut(References references) {
    return references.tableFunctions().isEmpty()
        && references.feeds().isEmpty()
        && !references.has(Effect.Kind.UNPARSED)
        && !references.has(Effect.Kind.LISTS_CATALOG)
        && task.all(CatalogEntry.AttachedDatabase.class).isEmpty()
        && references.relations().stream().allMatch(this::isHere);
  }

  private boolean isHere(List<String> name) {
    return views.own().has(name)
        || lakehouse.name(name).filter(table -> views.has(table.parts())).isPresent()
        || (name.size() == 1 && task.isShared(name));
  }

  /** Loads the macros that a statement calls, and inherits the reads behind its variables. */
  void loadFunctions(References references) {
    if (inStoredView) {
      return;
    }
    references.calls().forEach(this::loadMacro);
    if (references.mayReadUnnamedVariables()) {
      task.all(Variable.class).values().forEach(this::inherit);
    }
    references
        .variables()
        .forEach(name -> task.find(Variable.class, name).ifPresent(this::inherit));
    if (references.mayReadUnnamedTables()) {
      task.all(TemporaryTable.class).values().forEach(this::inherit);
    }
  }

  /** Inherits the reads behind the types that a statement may use. */
  void loadTypes(Statement statement) {
    new PossibleUses(task).typesUsedBy(statement).forEach(this::inherit);
  }

  /** Tells whether that made anything new. */
  boolean loadMacro(String name) {
    boolean fresh = false;
    for (Definition macro : task.macros(name)) {
      fresh |= define(macro);
    }
    return fresh;
  }

  /** As {@link #loadMissing}, for a macro that computed SQL or a column's default calls. */
  boolean loadMissingMacro(DuckException error) {
    Matcher missing = MISSING_FUNCTION.matcher(String.valueOf(error.getMessage()));
    return !inStoredView && missing.find() && loadMacro(missing.group(1));
  }

  /** Loads a table or a view, and tells whether that made anything new. */
  boolean load(List<String> name) {
    if (inStoredView || views.own().has(name)) {
      return false;
    } else if (name.size() == 2 && name.get(0).equalsIgnoreCase("information_schema")) {
      for (String schema : lakehouse.schemas()) {
        lakehouse.tables(schema).forEach(table -> load(List.of(schema, table)));
      }
      informationSchema.addStoredViews();
      return false;
    }
    CatalogEntry entry = resolve(name).orElse(null);
    if (entry instanceof LakehouseTable table && name.size() <= 2 && isTable(table.name())) {
      boolean fresh = loadTable(table.name());
      return aliasSpelling(name, table.name()) || fresh;
    } else if (entry instanceof LakehouseTable view && name.size() <= 2 && exists(view.name())) {
      boolean fresh = loadStoredView(view.name());
      return aliasSpelling(name, view.name()) || fresh;
    } else if (entry instanceof TemporaryTable table) {
      inherit(table);
    } else {
      new PossibleUses(task).tablesElsewhere(name).forEach(this::inherit);
    }
    return entry instanceof View view && define(view);
  }

  private boolean loadTable(TableName name) {
    if (views.has(name.parts())) {
      return false;
    }
    TableScan scan = snapshots.files(name).orElseThrow();
    sparkText.noteTable(identifier(name.schema()) + "." + identifier(name.table()), scan);
    return views.add(name.schema(), name.table(), scan);
  }

  private boolean loadStoredView(TableName name) {
    String relation = stored.load(name).orElseThrow();
    boolean fresh = defined.add(List.of(StoredView.class, name));
    if (fresh) {
      String alias = views.createSchema(name.schema()) + "." + identifier(name.table());
      defineStored(
          new Statement(
              "view " + name, 1, "CREATE OR REPLACE VIEW " + alias + " AS FROM " + relation));
    }
    return fresh;
  }

  /** Tables' names ignore the case of every letter, and DuckDB's only that of A to Z. */
  private boolean aliasSpelling(List<String> name, TableName table) {
    String schema = name.size() == 2 ? Names.fold(name.get(0)) : table.schema();
    String spelled = Names.fold(name.get(name.size() - 1));
    boolean differs =
        !spelled.equals(table.table())
            || (!schema.equals(table.schema()) && schema.equalsIgnoreCase(table.schema()));
    if (!differs || !defined.add(List.of(LakehouseTable.class, schema, spelled))) {
      return false;
    }
    session.execute(
        "CREATE OR REPLACE VIEW %s.%s WITH (DEFER_BINDING) AS FROM %s.%s"
            .formatted(
                views.createSchema(schema),
                identifier(spelled),
                views.createSchema(table.schema()),
                identifier(table.table())));
    return true;
  }

  /**
   * Loads the table that DuckDB could not find, and tells whether to try again. This covers names
   * that no tree shows, such as the argument of a macro that calls {@code query_table}.
   */
  boolean loadMissing(String missing, Statement statement) {
    // When the schema exists, DuckDB's error leaves it out, so the statement has to supply it.
    Stream<List<String>> qualified =
        statement.dottedNames().stream()
            .filter(name -> name.size() == 2 && name.get(1).equalsIgnoreCase(missing));
    return Stream.concat(qualified, Stream.of(List.of(missing), List.of(missing.split("\\.", -1))))
        .anyMatch(this::load);
  }

  private boolean define(Definition entry) {
    // Noted before its own names are loaded, or views that read each other would never end.
    boolean fresh =
        entry.layer() != Catalog.Layer.TASK
            && defined.add(List.of(entry.getClass(), entry.definition().targetName()));
    if (fresh) {
      define.accept(entry.definition().statement());
    }
    return fresh;
  }

  private void inherit(Materialized entry) {
    if (entry.layer() != Catalog.Layer.TASK) {
      snapshots.inherit(entry.reads());
    }
  }

  /** Lets a view of the connection be made again, after the one of that name was dropped. */
  void forgetView(String name) {
    defined.remove(List.of(View.class, name));
  }

  String ownSchema() {
    return session.catalog() + ".main";
  }

  /** Whether a statement should run. A stand-in for a table that exists should not. */
  boolean admit(ParsedStatement statement) {
    StatementRules.check(statement, task, lakehouse);
    StatementRules.checkTarget(statement, this);
    if (statement instanceof Create create && create.makesRelation()) {
      List<String> name = create.target();
      boolean isView = task.find(View.class, Names.key(name)).isPresent();
      if (create.ifNotExists() && (isView || isLakehouseTable(name) || task.isShared(name))) {
        return false;
      } else if (name.size() == 2
          && task.databaseOf(name).isEmpty()
          && !name.get(0).equalsIgnoreCase("temp")) {
        views.createSchema(name.get(0));
      }
    }
    return true;
  }
}
