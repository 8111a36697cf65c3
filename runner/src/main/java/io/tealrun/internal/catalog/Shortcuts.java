package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.BoundedCache;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;

/**
 * Keeps writes out of OneLake's shortcuts, which look like folders but belong to another item.
 * Threads may share it.
 */
public final class Shortcuts {
  private static final int MAX_FOLDERS = 100_000;

  /**
   * A shortcut to another table or to a copy shows another log. Only asking tells of one to the
   * table itself, which has been moved.
   */
  private static final Duration FINDINGS_HOLD = Duration.ofMinutes(1);

  /** Whether each table's folder was there when its name was last looked up. */
  private final BoundedCache<String, Boolean> folderExists = new BoundedCache<>(MAX_FOLDERS);

  /** That no shortcut led to the {@linkplain DeltaTable#logIdentity log} in a folder, and when. */
  private record Finding(UUID log, Instant time) {
    boolean holdsAt(Finding now) {
      return log.equals(now.log)
          && Duration.between(time, now.time).abs().compareTo(FINDINGS_HOLD) < 0;
    }
  }

  private final BoundedCache<String, Finding> own = new BoundedCache<>(MAX_FOLDERS);
  private final InstantSource clock;

  Shortcuts(InstantSource clock) {
    this.clock = clock;
  }

  void noteFolder(Location folder, boolean exists) {
    folderExists.put(folder.url(), exists, 1);
  }

  void noteCreated(DeltaTable table) {
    noteFolder(table.location(), /* exists= */ true);
    own.put(table.location().url(), new Finding(table.logIdentity(), clock.instant()), 1);
  }

  /** {@code wasRead} tells whether the write has just found a version of the table. */
  void checkNoneLeadsTo(TableName name, DeltaTable table, boolean wasRead) {
    String url = table.location().url();
    var now = new Finding(table.logIdentity(), clock.instant());
    if (wasRead && own.get(url).filter(then -> then.holdsAt(now)).isPresent()) {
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
      own.put(url, now, 1);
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
