package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.BoundedCache;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Keeps writes out of OneLake's shortcuts, which look like folders but belong to another item.
 * Threads may share it.
 */
public final class Shortcuts {
  private static final int MAX_FOLDERS = 100_000;

  /** Whether each table's folder was there when its name was last looked up. */
  private final BoundedCache<String, Boolean> folderExists = new BoundedCache<>(MAX_FOLDERS);

  /**
   * The {@linkplain DeltaTable#logIdentity log} in each folder to which no shortcut led. A shortcut
   * that is made later shows another log, so a write to the same one costs no request.
   */
  private final BoundedCache<String, UUID> own = new BoundedCache<>(MAX_FOLDERS);

  void noteFolder(Location folder, boolean exists) {
    folderExists.put(folder.url(), exists, 1);
  }

  void noteCreated(DeltaTable table) {
    noteFolder(table.location(), /* exists= */ true);
    own.put(table.location().url(), table.logIdentity(), 1);
  }

  /** {@code wasRead} tells whether the write has just found a version of the table. */
  void checkNoneLeadsTo(TableName name, DeltaTable table, boolean wasRead) {
    String url = table.location().url();
    UUID log = table.logIdentity();
    if (wasRead && own.get(url).equals(Optional.of(log))) {
      return;
    }
    boolean hasFolder = wasRead || folderExists.get(url).orElse(true);
    for (Location folder : hasFolder ? folders(table) : List.of(table.location().parent())) {
      if (table.reading(folder::isShortcut)) {
        throw new QueryException(
            "Cannot write %s: %s is a shortcut, so that would change the item that it leads to. Connect to that item, or say write_through_shortcuts: true."
                .formatted(name, folder.url()));
      }
    }
    if (wasRead) {
      own.put(url, log, 1);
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
