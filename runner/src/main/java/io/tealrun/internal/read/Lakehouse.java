package io.tealrun.internal.read;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.LocalLocation;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A lakehouse's folders, and the tables in them. Threads may share it. */
public final class Lakehouse {
  private static final Pattern LOCAL_PATH =
      Pattern.compile("\\.\\.?|(\\.{0,2}|[A-Za-z]:)[/\\\\].*");

  private final String workspace;
  private final String name;
  private final String schema;
  private final Location root;
  private final Map<TableName, DeltaTable> known = new ConcurrentHashMap<>();

  public Lakehouse(String workspace, String name, String schema, Location root) {
    this.workspace = workspace;
    this.name = name;
    this.schema = TableName.checked("schema", schema);
    this.root = root;
  }

  /** Works out where a lakehouse is, without touching it. */
  public static Lakehouse locate(String workspace, String name, String schema) {
    TableName.checked("lakehouse", name);
    Path folder;
    if (workspace.startsWith("file:")) {
      folder = Path.of(URI.create(workspace.replace(" ", "%20")));
    } else if (LOCAL_PATH.matcher(workspace).matches()) {
      folder = Path.of(workspace);
    } else {
      throw new TealrunException(
          "Workspace '"
              + workspace
              + "' is not a local folder. Write a folder as ./"
              + workspace
              + ".");
    }
    return new Lakehouse(
        workspace, name, schema, new LocalLocation(folder.resolve(name + ".Lakehouse")));
  }

  /** The schema of tables named without one. */
  public String schema() {
    return schema;
  }

  public Location files() {
    return root.resolve("Files");
  }

  /** The parameters that every task has. */
  public Map<String, String> parameters() {
    return Map.of(
        "ws",
        workspace,
        "lh",
        name,
        "schema",
        schema,
        "storage_account",
        "onelake",
        "tables_url",
        tablesFolder().url(),
        "files_url",
        files().url());
  }

  /** The table of that name, whether or not it exists. */
  public DeltaTable table(TableName table) {
    DeltaTable found = known.get(table);
    if (found != null) {
      return found;
    }
    Location schemaFolder = schemaFolder(table.schema());
    Optional<Location> folder = child(schemaFolder, table.table());
    // New folders are named in lower case, so racing writers agree on one.
    var opened =
        new DeltaTable(
            table.toString(), folder.orElseGet(() -> schemaFolder.resolve(table.table())));
    return folder.isPresent() ? known.computeIfAbsent(table, unused -> opened) : opened;
  }

  /** The schemas, as their folders spell them. */
  public List<String> schemas() {
    return folders(tablesFolder()).map(Location::name).toList();
  }

  /** A schema's tables, as their folders spell them. None is opened. */
  public List<String> tables(String inSchema) {
    return folders(schemaFolder(inSchema))
        .filter(folder -> new DeltaTable(folder.name(), folder).exists())
        .map(Location::name)
        .toList();
  }

  private Location tablesFolder() {
    return root.resolve("Tables");
  }

  private Location schemaFolder(String wanted) {
    String lowerCase = TableName.checked("schema", wanted).toLowerCase(Locale.ROOT);
    return child(tablesFolder(), lowerCase).orElseGet(() -> tablesFolder().resolve(lowerCase));
  }

  private static Optional<Location> child(Location parent, String lowerCase) {
    try {
      return parent
          .resolve(lowerCase)
          .status()
          .map(Location.Entry::location)
          .or(
              () ->
                  folders(parent)
                      .filter(folder -> folder.name().toLowerCase(Locale.ROOT).equals(lowerCase))
                      .findFirst());
    } catch (IOException e) {
      throw unlisted(parent, e);
    }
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
    return new TealrunException("Cannot list " + folder.url() + ": " + cause, cause);
  }
}
