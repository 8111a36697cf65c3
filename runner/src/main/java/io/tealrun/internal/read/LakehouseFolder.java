package io.tealrun.internal.read;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** One lakehouse's folders, and the tables in them. Threads may share it. */
final class LakehouseFolder {
  private final Location root;
  private final Map<TableName, DeltaTable> known = new ConcurrentHashMap<>();

  LakehouseFolder(Location root) {
    this.root = root;
  }

  Location files() {
    return root.resolve("Files");
  }

  Location tablesFolder() {
    return root.resolve("Tables");
  }

  /** The table of that name, whether or not it exists. */
  DeltaTable table(TableName table) {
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

  List<String> schemas() {
    return folders(tablesFolder()).map(Location::name).toList();
  }

  List<String> tables(String schema) {
    return folders(schemaFolder(schema))
        .filter(LakehouseFolder::mayHoldTable)
        .map(Location::name)
        .toList();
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
