package io.tealrun.internal.catalog;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One lakehouse's folders, and the tables in them. Threads may share it. */
final class LakehouseFolder {
  /** The schema that every lakehouse with schemas has, and that holds all tables in one without. */
  static final String DEFAULT_SCHEMA = "dbo";

  private final LakehouseAddress address;
  private final Location root;
  private final boolean inFabric;
  private final TableCache opened = new TableCache();
  private final Shortcuts shortcuts = new Shortcuts(InstantSource.system());
  private volatile Optional<Boolean> evidentlyHasSchemas = Optional.empty();

  LakehouseFolder(LakehouseAddress address, Location root, boolean inFabric) {
    this.address = address;
    this.root = root;
    this.inFabric = inFabric;
  }

  LakehouseAddress address() {
    return address;
  }

  boolean isInFabric() {
    return inFabric;
  }

  Shortcuts shortcuts() {
    return shortcuts;
  }

  Location files() {
    return root.resolve("Files");
  }

  /** Beside Files, out of reach of wildcards there, unless Fabric allows no other folder. */
  Location droppedFolder() {
    return inFabric ? files().resolve(FilesFolder.DROPPED_FOLDER) : root.resolve("Dropped");
  }

  Location tablesFolder() {
    return root.resolve("Tables");
  }

  /** The table of that name, whether or not it exists. */
  DeltaTable table(TableName table) {
    // A table that is dropped and made anew gets a folder in lower case.
    return opened
        .existing(table)
        .filter(known -> known.location().name().equals(table.table()) || exists(known.location()))
        .orElseGet(() -> find(table));
  }

  private DeltaTable find(TableName table) {
    Optional<Location> folder = withoutListing(table);
    if (folder.isEmpty()) {
      Listing schema = listSchema(table.schema());
      folder = schema.child(table.table());
      if (folder.isEmpty()) {
        // New folders are named in lower case, so racing writers agree on one.
        return open(table, schema.folder().resolve(table.table()), /* folderExists= */ false);
      }
    }
    return open(table, folder.get(), /* folderExists= */ true);
  }

  private DeltaTable open(TableName table, Location folder, boolean folderExists) {
    shortcuts.noteFolder(folder, folderExists);
    return opened.open(table, folder, folderExists);
  }

  /** A folder and the folders in it. */
  private record Listing(Location folder, List<Location> children) {
    static Listing of(Location folder) {
      return new Listing(folder, folders(folder).toList());
    }

    /** The folder spelled in lower case wins over other spellings. */
    Optional<Location> child(String lowerCase) {
      return children.stream()
          .filter(child -> child.name().toLowerCase(Locale.ROOT).equals(lowerCase))
          .min(Comparator.comparing(child -> !child.name().equals(lowerCase)));
    }
  }

  /** A folder with children exists, which spares asking how its name is spelled. */
  private Listing listSchema(String schema) {
    if (schema.equals(DEFAULT_SCHEMA) && !hasSchemas()) {
      return Listing.of(tablesFolder());
    }
    Listing usual = Listing.of(tablesFolder().resolve(schema));
    if (!usual.children().isEmpty()) {
      return usual;
    }
    Location folder = schemaFolder(schema);
    return folder.url().equals(usual.folder().url()) ? usual : Listing.of(folder);
  }

  private Optional<Location> withoutListing(TableName table) {
    Location inSchema = tablesFolder().resolve(table.schema() + "/" + table.table());
    if (exists(inSchema)) {
      return Optional.of(inSchema);
    }
    Location inNoSchema = tablesFolder().resolve(table.table());
    if (table.schema().equals(DEFAULT_SCHEMA) && hasLog(inNoSchema)) {
      return Optional.of(inNoSchema);
    }
    return Optional.empty();
  }

  /** Refuses a table that Fabric would not see. */
  void requireRoomFor(TableName table) {
    if (!table.schema().equals(DEFAULT_SCHEMA) && !hasSchemas() && !table(table).exists()) {
      throw new TealrunException(
          "Cannot write "
              + table
              + ": "
              + root.url()
              + " is a lakehouse without schemas. Use the schema dbo, or a lakehouse with schemas.");
    }
  }

  void requireSchema(String schema) {
    if (!exists(tablesFolder()) && !exists(root)) {
      throw new TealrunException(
          "There is no lakehouse at "
              + root.url()
              + ". Check the workspace and the lakehouse's name.");
    } else if (!schema.equals(DEFAULT_SCHEMA) && !exists(schemaFolder(schema))) {
      throw new TealrunException(
          "Schema " + schema + " does not exist." + Suggestions.didYouMean(schema, schemas()));
    }
  }

  List<String> schemas() {
    return hasSchemas()
        ? folders(tablesFolder()).map(Location::name).toList()
        : List.of(DEFAULT_SCHEMA);
  }

  List<String> tables(String schema) {
    Location schemaFolder = schemaFolder(schema);
    List<Location> folders = folders(schemaFolder).toList();
    Set<String> tables = ConcurrentHashMap.newKeySet();
    try {
      Parallel.forEach(
          folders,
          folder -> {
            if (mayHoldTable(folder)) {
              tables.add(folder.name());
            }
          });
    } catch (IOException e) {
      throw unlisted(schemaFolder, e);
    }
    return folders.stream().map(Location::name).filter(tables::contains).toList();
  }

  /** Whether tables are at {@code Tables/schema/table}, rather than {@code Tables/table}. */
  private boolean hasSchemas() {
    if (evidentlyHasSchemas.isEmpty()) {
      Location dbo = tablesFolder().resolve(DEFAULT_SCHEMA);
      if (exists(dbo) && !hasLog(dbo)) {
        evidentlyHasSchemas = Optional.of(true);
      } else if (folders(tablesFolder()).anyMatch(LakehouseFolder::hasLog)) {
        evidentlyHasSchemas = Optional.of(false);
      } else if (inFabric && address.isLakehouse()) {
        // An item that is given by its id may be of any type, and have schemas but no dbo.
        evidentlyHasSchemas =
            Optional.of(
                folders(tablesFolder())
                    .flatMap(LakehouseFolder::folders)
                    .anyMatch(LakehouseFolder::hasLog));
      }
    }
    return evidentlyHasSchemas.orElse(true);
  }

  private static boolean hasLog(Location folder) {
    return exists(folder) && exists(folder.resolve("_delta_log"));
  }

  private static boolean exists(Location folder) {
    try {
      return folder.status().filter(Location.Entry::isFolder).isPresent();
    } catch (IOException e) {
      throw unlisted(folder, e);
    }
  }

  private static boolean mayHoldTable(Location folder) {
    try {
      return new DeltaTable(folder.name(), folder).exists();
    } catch (TealrunException reportedWhenItIsUsed) {
      return true;
    }
  }

  private Location schemaFolder(String schema) {
    String lowerCase = TableName.checked("schema", schema).toLowerCase(Locale.ROOT);
    if (lowerCase.equals(DEFAULT_SCHEMA) && !hasSchemas()) {
      return tablesFolder();
    }
    Location usual = tablesFolder().resolve(lowerCase);
    return exists(usual) ? usual : Listing.of(tablesFolder()).child(lowerCase).orElse(usual);
  }

  private static Stream<Location> folders(Location parent) {
    try {
      return parent.list().stream()
          .filter(Location.Entry::isFolder)
          .map(Location.Entry::location)
          .filter(folder -> TableName.isFit(folder.name()));
    } catch (IOException e) {
      throw unlisted(parent, e);
    }
  }

  private static TealrunException unlisted(Location folder, IOException cause) {
    return Failures.ofIo("Cannot list " + folder.url() + ": " + cause, cause);
  }
}
