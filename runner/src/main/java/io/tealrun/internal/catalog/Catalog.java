package io.tealrun.internal.catalog;

import io.tealrun.internal.catalog.CatalogEntry.AttachedDatabase;
import io.tealrun.internal.catalog.CatalogEntry.Definition;
import io.tealrun.internal.catalog.CatalogEntry.LakehouseTable;
import io.tealrun.internal.catalog.CatalogEntry.Macro;
import io.tealrun.internal.catalog.CatalogEntry.TableMacro;
import io.tealrun.internal.catalog.CatalogEntry.TemporaryTable;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Change;
import io.tealrun.internal.sql.References;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves names, for running and for lineage alike. A catalog is a stack of layers over the
 * lakehouse: each holds what the statements {@linkplain #apply applied} to it have made or dropped,
 * and hides the layers beneath. It knows nothing of DuckDB or storage. Threads may share it.
 */
public final class Catalog {
  /** Whose objects a layer holds. */
  public enum Layer {
    /** What SQL run through the connection has made, which every later session sees. */
    CONNECTION,
    /** What the connection will hold once the statements planned so far have run. */
    SCRIPT,
    /** What one task has made, which ends with it. */
    TASK
  }

  /** Qualifiers under which DuckDB finds objects that were named without one. */
  static final Set<String> DUCKDB_SCHEMAS = Set.of("main", "temp", "memory");

  /** Each type of entry has names of its own. */
  private record Key(Class<? extends CatalogEntry> type, String name) {}

  private final Lakehouse lakehouse;
  private final Layer layer;
  private final @Nullable Catalog parent;
  private final boolean plan;

  /** An empty value hides what a layer beneath has under that key. */
  private final Map<Key, Optional<CatalogEntry>> entries = new LinkedHashMap<>();

  private final Map<String, String> settings = new LinkedHashMap<>();

  /** The lakehouse tables that will have been written, each with its columns if they are known. */
  private final Map<TableName, Optional<TableDefinition>> written = new HashMap<>();

  /** The stored views that a plan has worked out. One that will have been dropped is empty. */
  private final Map<TableName, Optional<StoredView>> views = new HashMap<>();

  /** The names whose stored tables will have left, each with any table that is dropped there. */
  private final Map<TableName, Optional<TableDefinition>> vacated = new HashMap<>();

  /** The catalog of a new connection. */
  Catalog(Lakehouse lakehouse) {
    this(lakehouse, Layer.CONNECTION, null, false);
  }

  private Catalog(Lakehouse lakehouse, Layer layer, @Nullable Catalog parent, boolean plan) {
    this.lakehouse = lakehouse;
    this.layer = layer;
    this.parent = parent;
    this.plan = plan;
  }

  /** A new, empty layer over this one. */
  public Catalog overlay(Layer kind) {
    return new Catalog(lakehouse, kind, this, plan);
  }

  /** The layer that this one lies over. */
  public Catalog beneath() {
    return Objects.requireNonNull(parent);
  }

  /** The catalog for a plan's own database, to which only views and macros can be carried over. */
  synchronized Catalog forPlan() {
    var copy = new Catalog(lakehouse, Layer.CONNECTION, null, true);
    copy.entries.putAll(entries);
    copy.entries.keySet().removeIf(key -> !Definition.class.isAssignableFrom(key.type()));
    return copy;
  }

  /** A connection's catalog as it is now, over another lakehouse. */
  synchronized Catalog copyFor(Lakehouse other) {
    var copy = new Catalog(other);
    copy.entries.putAll(entries);
    copy.settings.putAll(settings);
    return copy;
  }

  /** Whether tables are to be shown without their rows. */
  public boolean isPlan() {
    return plan;
  }

  /**
   * What a table's name in SQL may stand for, in order of precedence. Only a lakehouse table can
   * turn out to be absent, and so leave the name to the next.
   */
  public List<CatalogEntry> candidates(List<String> name) {
    return new NamePrecedence(this, layer, lakehouse).candidates(name);
  }

  /** The candidate that applies. {@code exists} is asked only if the name has another meaning. */
  public Optional<CatalogEntry> resolve(List<String> name, Predicate<TableName> exists) {
    List<CatalogEntry> found = candidates(name);
    boolean absent =
        found.size() > 1
            && found.get(0) instanceof LakehouseTable table
            && !exists.test(table.name());
    return found.stream().skip(absent ? 1 : 0).findFirst();
  }

  /**
   * The lakehouse table or view that a statement would make, change or drop, whether or not it
   * exists.
   */
  public Optional<TableName> tableWrittenBy(
      ParsedStatement statement, Predicate<TableName> exists) {
    List<String> name = statement.target();
    boolean writes =
        statement.createsPersistentTable()
            || (namesStoredView(statement) && databaseOf(name).isEmpty())
            || ((statement instanceof Change || statement.dropsTable())
                && (name.size() > 1
                    || resolve(name, exists).orElse(null) instanceof LakehouseTable));
    return writes ? lakehouse.qualify(name) : Optional.empty();
  }

  /** Whether a statement makes or drops a view under a schema that could be a lakehouse's. */
  public static boolean namesStoredView(ParsedStatement statement) {
    boolean ofView =
        statement instanceof ParsedStatement.CreateView create
            ? !create.temporary()
            : statement instanceof ParsedStatement.Drop drop
                && drop.type() == ParsedStatement.ObjectType.VIEW;
    return ofView && !isLocal(statement.target());
  }

  /** Whether a bare name is that of a temporary table or view from outside any task. */
  boolean isShared(List<String> name) {
    return name.size() == 1
        && candidates(name).stream()
            .anyMatch(entry -> !(entry instanceof LakehouseTable) && entry.layer() != Layer.TASK);
  }

  /** The database that a dotted name starts with, if ATTACH has opened one of that name. */
  public Optional<AttachedDatabase> databaseOf(List<String> name) {
    return name.size() > 1 ? find(AttachedDatabase.class, name.get(0)) : Optional.empty();
  }

  /** The scalar macro and the table macro that a call may mean. */
  public List<Definition> macros(String name) {
    return Stream.<Definition>concat(
            find(Macro.class, name).stream(), find(TableMacro.class, name).stream())
        .toList();
  }

  /** The tables whose changes a statement reads, unless it calls macros instead. */
  public Set<List<String>> feedsReadBy(References references) {
    return references.feeds(function -> find(TableMacro.class, function).isPresent());
  }

  /** The topmost entry of that type and name. */
  public synchronized <T extends CatalogEntry> Optional<T> find(Class<T> type, String name) {
    Optional<CatalogEntry> own = entries.get(new Key(type, Names.fold(name)));
    if (own != null) {
      return own.map(type::cast);
    }
    return parent == null ? Optional.empty() : parent.find(type, name);
  }

  /** The entries of a type in this layer and beneath it, by name. */
  public synchronized <T extends CatalogEntry> Map<String, T> all(Class<T> type) {
    Map<String, T> all = parent == null ? new LinkedHashMap<>() : parent.all(type);
    entries.forEach(
        (key, entry) -> {
          if (key.type() == type) {
            all.compute(key.name(), (name, beneath) -> entry.map(type::cast).orElse(null));
          }
        });
    return all;
  }

  /** The statements outside any task that changed how SQL behaves, oldest first. */
  public synchronized List<String> settings() {
    List<String> beneath = parent == null ? List.of() : parent.settings();
    return Stream.concat(beneath.stream(), settings.values().stream()).toList();
  }

  /** Takes in a statement that is being planned, and that reads {@code sources}. */
  public void apply(ParsedStatement statement, Set<TableName> sources) {
    apply(statement, sources, new ReadSet("a plan"));
  }

  /** Takes in a statement that has run, in a session that had made these reads. */
  synchronized void apply(ParsedStatement statement, Set<TableName> sources, ReadSet reads) {
    new CatalogUpdate(this, layer).apply(statement, sources, reads);
  }

  /** Takes in a source that is being planned, whose rows will be a temporary table. */
  public synchronized void expectSource(String name) {
    String key = Names.fold(name);
    put(key, new TemporaryTable(layer, key, Set.of(), new ReadSet("source " + name)));
  }

  /** It goes last, since two names can mean one setting. */
  void putSetting(String name, String statement) {
    settings.remove(name);
    settings.put(name, statement);
  }

  void put(String name, CatalogEntry entry) {
    entries.put(new Key(entry.getClass(), name), Optional.of(entry));
  }

  void remove(Class<? extends CatalogEntry> type, List<String> name) {
    var key = new Key(type, storedName(type, name));
    if (layer == Layer.SCRIPT) {
      entries.put(key, Optional.empty());
    } else {
      entries.remove(key);
    }
  }

  /** The name under which an object is kept, which for {@code main.t} may be {@code t}. */
  String storedName(Class<? extends CatalogEntry> type, List<String> name) {
    String full = Names.key(name);
    return name.size() > 1 && isLocal(name) && find(type, full).isEmpty()
        ? Names.fold(name.get(name.size() - 1))
        : full;
  }

  /** Notes that a lakehouse table will have been written. */
  public synchronized void expectWrite(TableName table) {
    written.putIfAbsent(table, Optional.empty());
  }

  /** As {@link #expectWrite}, for a table whose columns a plan has worked out. */
  public synchronized void foresee(TableName table, TableDefinition definition) {
    written.put(table, Optional.of(definition));
  }

  public synchronized Optional<TableDefinition> foreseen(TableName table) {
    return written
        .getOrDefault(table, Optional.empty())
        .or(() -> parent == null ? Optional.empty() : parent.foreseen(table));
  }

  /** Notes what a stored view will be; empty if it will have been dropped. */
  public synchronized void foreseeView(TableName name, Optional<StoredView> view) {
    views.put(name, view);
  }

  /** The view that is foreseen under a name, or else the one that is {@code stored}. */
  Optional<StoredView> view(TableName name, Supplier<Optional<StoredView>> stored) {
    synchronized (this) {
      if (views.containsKey(name)) {
        return views.get(name);
      }
    }
    return parent == null ? stored.get() : parent.view(name, stored);
  }

  public synchronized boolean isWritten(TableName table) {
    return written.containsKey(table) || (parent != null && parent.isWritten(table));
  }

  /** Notes that a table will have been dropped or renamed. */
  public synchronized void vacate(TableName table, Optional<TableDefinition> dropped) {
    written.remove(table);
    vacated.put(table, dropped.or(() -> foreseenDrop(table)));
  }

  public synchronized boolean isVacated(TableName table) {
    return vacated.containsKey(table) || (parent != null && parent.isVacated(table));
  }

  public synchronized Optional<TableDefinition> foreseenDrop(TableName table) {
    return vacated.getOrDefault(table, Optional.empty());
  }

  /** Whether any table that will have been written meets the condition. */
  synchronized boolean writesAny(Predicate<TableName> condition) {
    return written.keySet().stream().anyMatch(condition)
        || (parent != null && parent.writesAny(condition));
  }

  /** Whether a name is in the connection's own database, if it is not a lakehouse table's. */
  public static boolean isLocal(List<String> name) {
    return name.size() <= 1 || DUCKDB_SCHEMAS.contains(Names.fold(name.get(0)));
  }
}
