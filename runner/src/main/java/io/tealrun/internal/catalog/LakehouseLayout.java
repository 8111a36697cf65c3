package io.tealrun.internal.catalog;

import io.tealrun.internal.storage.FilesFolder;
import io.tealrun.internal.storage.Location;
import java.util.List;
import java.util.stream.Stream;

/**
 * Looks around a lakehouse for an undo or a list of runs, which a read-only connection may do too.
 */
public final class LakehouseLayout {
  private LakehouseLayout() {}

  /** The tables of {@code schema} or {@code lakehouse.schema}. */
  public static List<TableName> tablesIn(Lakehouse lakehouse, List<String> schema) {
    return lakehouse.tables(schema).stream()
        .flatMap(
            table ->
                lakehouse.name(Stream.concat(schema.stream(), Stream.of(table)).toList()).stream())
        .toList();
  }

  /** Whether the connection has a lakehouse, and that is an item of Fabric's. */
  public static boolean isInFabric(Lakehouse lakehouse) {
    return lakehouse.exists() && lakehouse.own().isInFabric();
  }

  /** Where tealrun keeps files of its own. */
  public static Location ownFolder(Lakehouse lakehouse) {
    return lakehouse.own().files().resolve(FilesFolder.OWN_FOLDER);
  }
}
