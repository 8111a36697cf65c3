package io.tealrun.internal.lineage;

import io.tealrun.QueryException;
import io.tealrun.StorageException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.CatalogEntry;
import io.tealrun.internal.catalog.CatalogEntry.AttachedDatabase;
import io.tealrun.internal.catalog.CatalogEntry.Definition;
import io.tealrun.internal.catalog.CatalogEntry.DerivedType;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.catalog.CatalogEntry.Variable;
import io.tealrun.internal.catalog.CatalogEntry.View;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.PossibleUses;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.Effect;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Alter;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.ParsedStatement.CopyTo;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.ParsedStatement.Drop;
import io.tealrun.internal.sql.ParsedStatement.Query;
import io.tealrun.internal.sql.ParsedStatement.ResetVariable;
import io.tealrun.internal.sql.ParsedStatement.SetVariable;
import io.tealrun.internal.sql.ParsedStatement.Setting;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Follows one task's names, through views and macros, to what lies outside the task. Where a name
 * could mean several things, it counts them all.
 */
final class LineageBuilder {
  private static final ParsedStatement RESULT =
      new Statement("SQL", 1, "CREATE TABLE tealrun_result").parsed();
  private static final Set<String> BUILT_IN_DATABASES = Set.of("memory", "temp", "system");
  private static final Pattern TABLE_FOLDER =
      Pattern.compile("(?is).*(lakehouse|[0-9a-f-]{36})[/\\\\]Tables[/\\\\].*");

  private final Catalog catalog;
  private final Lakehouse lakehouse;
  private final DuckParser parser;
  private final ViewSources views;

  private final Set<ParsedStatement> followed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<ParsedStatement> waiting = new ArrayDeque<>();
  private final Set<TableName> reads = new LinkedHashSet<>();
  private final Set<String> files = new LinkedHashSet<>();

  /** Stored fingerprints depend on the order of these, which is breadth first. */
  private final Set<String> definitions = new LinkedHashSet<>();

  private final List<String> unknown = new ArrayList<>();
  private final List<String> unrepeatable = new ArrayList<>();

  /** {@code catalog} is the task's own, empty layer. */
  LineageBuilder(Catalog catalog, Lakehouse lakehouse, DuckParser parser, ViewSources views) {
    this.views = views;
    this.catalog = catalog;
    this.lakehouse = lakehouse;
    this.parser = parser;
    catalog.apply(RESULT, Set.of());
  }

  /** Takes in a statement whose effect ends with the task. */
  void addOwn(ParsedStatement written) {
    add(written);
    ParsedStatement statement = written.executed();
    if (statement instanceof Setting && !statement.targetName().equals("timezone")) {
      unknown.add(
          "it changes the setting " + statement.targetName() + ", which other tasks may see");
    }
    for (List<String> name : written.statement().references(parser).changed()) {
      if (!isOwn(name)) {
        unknown.add("it changes " + String.join(".", name) + ", which it did not make");
      }
    }
    if (statement instanceof Drop) {
      followed.clear(); // A name that it hid may mean a table from here on.
      if (!isOwn(statement.target())
          && catalog.candidates(statement.target()).stream()
              .anyMatch(TemporaryTable.class::isInstance)) {
        unknown.add("it drops " + statement.targetName() + ", which it did not make");
      }
    }
    catalog.apply(statement, Set.of());
  }

  /** Takes in what a statement reads. */
  LineageBuilder add(ParsedStatement written) {
    ParsedStatement statement = written.unexplained();
    if (statement instanceof Create create && create.makesRelation() && create.ifNotExists()) {
      followRelation(create.target());
    } else if (statement instanceof Drop drop
        && !drop.type().isMacro()
        && catalog.resolve(drop.target(), table -> false).orElse(null)
            instanceof LakehouseTable table) {
      reads.add(table.name()); // The DROP is refused once that table exists.
    }
    boolean opaque = isOpaque(statement);
    if (opaque) {
      unknown.add(
          "it runs "
              + written.keyword().toUpperCase(Locale.ROOT)
              + " at "
              + written.statement().place());
    }
    boolean showsItsQuery = statement instanceof CopyTo || statement instanceof CreateObject;
    if (!opaque || (showsItsQuery && statement.query().isPresent())) {
      follow(written);
    }
    while (!waiting.isEmpty()) {
      Statement next = waiting.remove().statement();
      resolve(next.references(parser));
      followTypes(next);
    }
    return this;
  }

  /** Whether it may have effects that its references do not show. A new kind of statement has. */
  private boolean isOpaque(ParsedStatement statement) {
    if (statement instanceof CreateObject create) {
      return create.query().isPresent()
          || create.type().endsWith("SECRET")
          || create.type().equals("TRIGGER");
    } else if (statement instanceof Alter alter) {
      // To rename a lakehouse table's column is a write of that table like any other.
      return alter.newName().isPresent()
          || (alter.renames() && catalog.tableWrittenBy(alter, table -> false).isEmpty());
    }
    return Stream.of(
            Query.class,
            Create.class,
            Change.class,
            Drop.class,
            SetVariable.class,
            ResetVariable.class,
            Setting.class)
        .noneMatch(kind -> kind.isInstance(statement));
  }

  TaskLineage build(Optional<TableName> writes) {
    Optional<String> whyUnknown = unknown.stream().findFirst();
    return new TaskLineage(
        Set.copyOf(reads),
        writes,
        whyUnknown,
        List.copyOf(files),
        unrepeatable.stream().findFirst().or(() -> whyUnknown),
        Stream.concat(catalog.settings().stream(), definitions.stream()).toList());
  }

  private void resolve(References references) {
    for (Effect effect : references.effects()) {
      switch (effect.kind()) {
        case UNPARSED, LISTS_CATALOG, WRITES_FILES -> unknown.add(effect.description());
        case READS_CLOCK, COMPUTES_VARIABLE_NAME, UNREPEATABLE ->
            unrepeatable.add(effect.description());
        case DYNAMIC_PIVOT -> {}
      }
    }
    addFiles(references.paths());
    references.relations().forEach(this::followRelation);
    catalog.feedsReadBy(references).forEach(this::followRelation);
    for (String name : references.calls()) {
      catalog.macros(name).forEach(this::followDefinition);
      // A CREATE OR REPLACE of the task's may call the macro that it hides.
      catalog.beneath().macros(name).forEach(this::followDefinition);
    }
    references.tableFunctions().stream()
        .filter(name -> catalog.macros(name).isEmpty())
        .forEach(name -> unknown.add("it reads through " + name + "()"));
    for (String name : references.variables()) {
      Optional<Variable> variable = catalog.find(Variable.class, name);
      if (variable.isEmpty() || variable.get().layer() != Catalog.Layer.TASK) {
        unrepeatable.add("it uses the connection's variable " + name);
        variable.map(Variable::sources).ifPresent(reads::addAll);
      }
    }
  }

  private void followTypes(Statement statement) {
    for (DerivedType type : new PossibleUses(catalog).typesUsedBy(statement)) {
      if (type.layer() != Catalog.Layer.TASK) {
        unrepeatable.add("it uses the type " + type.name() + ", which a query made");
        reads.addAll(type.sources());
      }
    }
  }

  private void followRelation(List<String> name) {
    String key = Names.key(name);
    List<CatalogEntry> candidates = catalog.candidates(name);
    boolean own = isOwn(name);
    boolean temporary = !own && candidates.stream().anyMatch(TemporaryTable.class::isInstance);
    if (!own && !temporary && isCatalogView(name)) {
      unknown.add("it reads the catalog through " + key);
      return;
    } else if (!own && !temporary && mayBeInDatabase(name)) {
      unrepeatable.add("it reads " + key + ", which may be outside the lakehouse");
    }
    if (candidates.isEmpty()
        || (!own && !temporary && name.size() > 1 && lakehouse.qualify(name).isEmpty())) {
      unknown.add("it reads " + key + ", which is no lakehouse table");
    }
    for (CatalogEntry entry : candidates) {
      if (entry instanceof LakehouseTable table
          && (!temporary || catalog.isWritten(table.name()))) {
        read(table.name());
      } else if (entry instanceof TemporaryTable table && temporary) {
        unrepeatable.add("it reads the temporary table " + table.name());
        reads.addAll(table.sources());
      } else if (entry instanceof View view) {
        followDefinition(view);
      }
    }
  }

  private void addFiles(Collection<String> paths) {
    files.addAll(paths);
    if (paths.stream().anyMatch(TABLE_FOLDER.asMatchPredicate())) {
      unknown.add("it reads a table's files directly");
    }
  }

  /** To read a stored view is to read its definition, and all that this names. */
  private void read(TableName first) {
    reads.add(first);
    try {
      for (TableName name : views.reachedFrom(first)) {
        reads.add(name);
        for (ViewSources.Reads view : views.definitionsOf(name)) {
          addFiles(view.files());
          view.unrepeatable().ifPresent(why -> unrepeatable.add(why + " in view " + name));
          if (view.opaque()) {
            unknown.add("it reads a table by its path, in view " + name);
          }
        }
      }
    } catch (QueryException | StorageException e) {
      unknown.add("what lies behind " + first + " cannot be told: " + e.getMessage());
    }
  }

  private boolean isOwn(List<String> name) {
    return catalog.candidates(name).stream().anyMatch(entry -> entry.layer() == Catalog.Layer.TASK);
  }

  private boolean isCatalogView(List<String> name) {
    String key = Names.key(name);
    return key.matches("(.*\\.)?(information_schema|pg_catalog)\\..*")
        || (key.matches("(.*\\.)?(duckdb|pg|sqlite|pragma)_.*")
            && parser.isBuiltInView(name.get(name.size() - 1)));
  }

  /** Until a script's ATTACH has run, the name of its database is not certain. */
  private boolean mayBeInDatabase(List<String> name) {
    return name.size() > 1
        && (BUILT_IN_DATABASES.contains(Names.fold(name.get(0)))
            || catalog.databaseOf(name).isPresent()
            || catalog.all(AttachedDatabase.class).values().stream()
                .anyMatch(database -> database.layer() == Catalog.Layer.SCRIPT));
  }

  private void followDefinition(Definition entry) {
    if (entry.layer() != Catalog.Layer.TASK) {
      definitions.add(entry.definition().statement().text());
    }
    follow(entry.definition());
  }

  private void follow(ParsedStatement statement) {
    if (followed.add(statement)) {
      waiting.add(statement);
    }
  }
}
