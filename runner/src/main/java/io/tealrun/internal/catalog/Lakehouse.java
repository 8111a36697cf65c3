package io.tealrun.internal.catalog;

import static java.util.stream.Collectors.toMap;

import io.tealrun.LakehouseFiles;
import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.Branch;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.files.PendingFiles;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Stores;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The tables that a connection can name: its own lakehouse's, and those of the ones attached. */
public final class Lakehouse {
  /** The names of {@link #parameters}. */
  public static final Set<String> PARAMETERS =
      Set.of("ws", "lh", "schema", "storage_account", "tables_url", "files_url");

  private final Optional<LakehouseFolder> own;
  private final String schema;
  private final Map<String, LakehouseFolder> attached = new HashMap<>();
  private final boolean readOnly;
  private final boolean writesThroughShortcuts;
  private final Stores stores;
  private final Optional<Draft> draft;

  /** Touches no storage. Threads may share the result. */
  public Lakehouse(
      Optional<LakehouseAddress> own,
      String schema,
      Map<String, LakehouseAddress> attached,
      boolean readOnly,
      boolean writesThroughShortcuts,
      Stores stores) {
    this.writesThroughShortcuts = writesThroughShortcuts;
    this.stores = stores;
    this.own = own.map(address -> address.folder(stores));
    this.schema = TableName.checked("schema", schema);
    this.readOnly = readOnly;
    this.draft = Optional.empty();
    attached.forEach(
        (name, address) -> {
          if (isOwnName(name)
              || this.attached.put(
                      TableName.checked("lakehouse", name).toLowerCase(Locale.ROOT),
                      address.folder(stores))
                  != null) {
            throw new TealrunException(
                "Two lakehouses are called " + name + ". Attach one under another name.");
          }
        });
  }

  private Lakehouse(Lakehouse other, String schema, Optional<Draft> draft) {
    this.writesThroughShortcuts = other.writesThroughShortcuts;
    this.stores = other.stores;
    this.own = other.own;
    this.schema = schema;
    this.readOnly = other.readOnly;
    this.attached.putAll(other.attached);
    this.draft = draft;
  }

  /** The lakehouse as a run sees it whose writes go to a draft. */
  Lakehouse writingTo(Draft unpublished) {
    return new Lakehouse(this, schema, Optional.of(unpublished));
  }

  /** The lakehouse as all others see it. */
  public Lakehouse published() {
    return new Lakehouse(this, schema, Optional.empty());
  }

  Lakehouse inSchema(String other) {
    return new Lakehouse(this, TableName.checked("schema", other), draft);
  }

  /** Where writes go, while they are not published at once. */
  public Optional<Draft> draft() {
    return draft.filter(Draft::isOpen);
  }

  public boolean isDryRun() {
    return draft.filter(Draft::isDry).isPresent();
  }

  /** The number that a version which a step has seen has in its table; empty if it has none yet. */
  public OptionalLong publishedVersion(Optional<TableName> table, OptionalLong version) {
    if (draft.isEmpty() || table.isEmpty() || version.isEmpty()) {
      return version;
    }
    return draft
        .get()
        .branchOf(table(table.get()))
        .map(branch -> branch.publishedAs(version.getAsLong()))
        .orElse(version);
  }

  /** The schema of tables named without one. */
  public String schema() {
    return schema;
  }

  /** Where the connection's own lakehouse is, if it has one. */
  public Optional<LakehouseAddress> address() {
    return own.map(LakehouseFolder::address);
  }

  /** Where the attached lakehouses are, by name. */
  public Map<String, LakehouseAddress> attachments() {
    return attached.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().address()));
  }

  /** Whether the connection has a lakehouse of its own. */
  public boolean exists() {
    return own.isPresent();
  }

  public Stores stores() {
    return stores;
  }

  /** A dry run is read-only but for its draft. */
  public boolean readOnly() {
    return readOnly || isDryRun();
  }

  public LakehouseFiles files() {
    var files =
        new FilesFolder(own().files()).checking(location -> pendingFiles().checkNotAt(location));
    return readOnly()
        ? files.readOnly(isDryRun() ? "this is a dry run" : "the connection is read-only")
        : files;
  }

  /** The files that a run may not read, as it has yet to publish them. */
  public PendingFiles pendingFiles() {
    return draft().map(Draft::exports).orElse(PendingFiles.NONE);
  }

  /** Throws if a statement could write a file where none may be written. */
  void checkAllowed(Statement statement, Catalog catalog, DuckParser parser) {
    if (isDryRun()) {
      DryRunRules.check(statement, catalog, parser);
    }
    if (readOnly) {
      ReadOnlyRules.check(statement, catalog, parser);
    }
  }

  /** Where tealrun keeps files of its own; empty if it may not. */
  public Optional<Location> ownFolder() {
    return readOnly()
        ? Optional.empty()
        : own.map(folder -> folder.files().resolve(FilesFolder.OWN_FOLDER));
  }

  /** The parameters that every task has. */
  public Map<String, String> parameters() {
    if (own.isEmpty()) {
      return Map.of("schema", schema);
    }
    LakehouseAddress address = own().address();
    return Map.of(
        "ws",
        address.container(),
        "lh",
        address.name(),
        "schema",
        schema,
        "storage_account",
        address.storageAccount(),
        "tables_url",
        own().tablesFolder().url(),
        "files_url",
        own().files().url());
  }

  /** The table that a dotted name in SQL would be, if it could be one at all. */
  public Optional<TableName> name(List<String> parts) {
    return TableName.ifFit(parts, schema)
        .map(this::shortest)
        .filter(name -> name.lakehouse().map(attached::containsKey).orElse(own.isPresent()));
  }

  /** As {@link #name}, except that it also serves a connection that has no lakehouse. */
  public Optional<TableName> qualify(List<String> parts) {
    return exists() ? name(parts) : TableName.ifFit(parts, schema);
  }

  /** The table of that name, whether or not it exists. */
  public DeltaTable table(TableName name) {
    return asDrafted(folderOf(name).table(shortest(name)));
  }

  /** The table in a folder anywhere. */
  DeltaTable tableAt(Location folder) {
    return asDrafted(new DeltaTable(folder.name(), folder));
  }

  private DeltaTable asDrafted(DeltaTable table) {
    return draft().flatMap(open -> open.branchOf(table)).map(Branch::table).orElse(table);
  }

  /** As {@link #table}, refusing one that may not be written. */
  public DeltaTable tableToWrite(TableName name) {
    DeltaTable table = tableForTransaction(name);
    checkNoShortcutTo(name, table, Optional.empty());
    return table;
  }

  /** As {@link #tableToWrite}, leaving {@link #checkNoShortcutTo} until it has been read. */
  public DeltaTable tableForTransaction(TableName name) {
    if (readOnly && !isDryRun()) {
      throw new QueryException("Cannot write " + name + ": the connection is read-only.");
    } else if (!folderOf(name).address().isLakehouse()) {
      throw new QueryException(
          "Cannot write %s: only Fabric itself writes a %s's tables."
              .formatted(name, folderOf(name).address().type()));
    } else if (!folderOf(name).address().writable()) {
      throw new QueryException(
          "Cannot write " + name + ": its lakehouse is attached read-only. Attach it as writable.");
    }
    folderOf(name).requireRoomFor(name);
    DeltaTable table = table(name);
    return draft().map(open -> open.branch(shortest(name), table).table()).orElse(table);
  }

  /** {@code found} is the version that the write starts from, if it has one. */
  public void checkNoShortcutTo(TableName name, DeltaTable table, Optional<TableSnapshot> found) {
    if (!writesThroughShortcuts) {
      folderOf(name).shortcuts().checkNoneLeadsTo(name, table, found.isPresent());
    }
  }

  /** Spares the next write asking whether a table that was made here is behind a shortcut. */
  public void noteCreated(TableName name, TableSnapshot table) {
    folderOf(name).shortcuts().noteCreated(table.table());
  }

  /** The dropped tables of the schema that a name is in. */
  public DroppedTables dropped(TableName name) {
    return new DroppedTables(folderOf(name).droppedFolder(), shortest(name));
  }

  /** As {@link #dropped(TableName)}, for the connection's schema if none is named. */
  DroppedTables dropped(List<String> inSchema) {
    return dropped(TableName.of(anyTableIn(inSchema), schema));
  }

  /** A file or folder anywhere. A relative path starts at {@code base}. */
  Location locate(String path, Optional<Path> base) {
    if (Stores.isRemote(path)) {
      return stores.locate(path);
    }
    Path local = Stores.localPath(path);
    return new LocalLocation(base.map(folder -> folder.resolve(local)).orElse(local));
  }

  /** The schemas, as their folders spell them. */
  public List<String> schemas() {
    return withCreated(
        own.map(LakehouseFolder::schemas).orElse(List.of()),
        created(Optional.empty()).map(TableName::schema));
  }

  /** A schema's tables, as their folders spell them. None is opened. */
  public List<String> tables(String inSchema) {
    return tables(List.of(inSchema));
  }

  /** As {@link #tables(String)}, for {@code schema} or {@code lakehouse.schema}. */
  List<String> tables(List<String> inSchema) {
    return name(anyTableIn(inSchema))
        .map(
            name ->
                withCreated(
                    folderOf(name).tables(name.schema()),
                    created(name.lakehouse())
                        .filter(table -> table.schema().equals(name.schema()))
                        .map(TableName::table)))
        .orElse(List.of());
  }

  private Stream<TableName> created(Optional<String> lakehouse) {
    return draft().stream().flatMap(open -> open.created(lakehouse));
  }

  private static List<String> withCreated(List<String> stored, Stream<String> created) {
    return Stream.concat(
            stored.stream(), StoredViews.without(created.distinct().toList(), stored).stream())
        .sorted()
        .toList();
  }

  /** A name that stands for every table of {@code schema} or {@code lakehouse.schema}. */
  static List<String> anyTableIn(List<String> schema) {
    return Stream.concat(schema.stream(), Stream.of("any")).toList();
  }

  /** Throws unless the lakehouse of a name is there, and has its schema. */
  void requireSchemaOf(TableName name) {
    folderOf(name).requireSchema(name.schema());
  }

  private TableName shortest(TableName name) {
    return name.lakehouse().filter(this::isOwnName).isPresent()
        ? new TableName(name.schema(), name.table())
        : name;
  }

  private boolean isOwnName(String name) {
    return own.isPresent() && own.get().address().name().equalsIgnoreCase(name);
  }

  LakehouseFolder folderOf(TableName name) {
    String wanted = shortest(name).lakehouse().orElse(null);
    if (wanted == null) {
      return own();
    }
    LakehouseFolder found = attached.get(wanted);
    if (found == null) {
      throw new TealrunException(
          "No lakehouse is attached as "
              + wanted
              + "."
              + Suggestions.didYouMean(wanted, attached.keySet()));
    }
    return found;
  }

  LakehouseFolder own() {
    return own.orElseThrow(
        () ->
            new TealrunException(
                "This connection has no lakehouse. Give it a workspace and a lakehouse."));
  }
}
