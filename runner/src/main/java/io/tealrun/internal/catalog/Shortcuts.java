package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.BoundedCache;
import java.util.List;

/**
 * Keeps writes out of OneLake's shortcuts, which look like folders but belong to another item.
 * Threads may share it.
 */
public final class Shortcuts {
  private static final int MAX_FOLDERS = 100_000;

  /** The folders found not to be one, so that each costs one request. */
  private final BoundedCache<String, Boolean> own = new BoundedCache<>(MAX_FOLDERS);

  void noteAbsent(Location folder) {
    own.put(folder.url(), true, 1);
  }

  /** A folder that was absent may have come as a shortcut. */
  void noteFound(Location folder) {
    own.put(folder.url(), false, 1);
  }

  void checkNoneLeadsTo(TableName name, DeltaTable table) {
    for (Location folder : folders(table)) {
      if (!own.get(folder.url()).orElse(false) && table.reading(folder::isShortcut)) {
        throw new QueryException(
            "Cannot write %s: %s is a shortcut, so that would change the item that it leads to. Connect to that item, or say write_through_shortcuts: true."
                .formatted(name, folder.url()));
      }
      own.put(folder.url(), true, 1);
    }
  }

  /** It asks anew, since a vacuum cannot be undone. */
  public static void checkVacuumable(TableName name, DeltaTable table) {
    for (Location folder : folders(table)) {
      if (table.reading(folder::isShortcut)) {
        throw new QueryException(
            "Cannot vacuum %s: %s is a shortcut, so that would delete another item's files. Vacuum the table where it is kept."
                .formatted(name, folder.url()));
      }
    }
  }

  private static List<Location> folders(DeltaTable table) {
    return List.of(table.location().parent(), table.location());
  }
}
