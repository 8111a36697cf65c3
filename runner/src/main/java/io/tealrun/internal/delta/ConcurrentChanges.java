package io.tealrun.internal.delta;

import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;

/** Finds the data files whose rows other commits have added or removed since a snapshot. */
public final class ConcurrentChanges {
  private ConcurrentChanges() {}

  /**
   * The files of the commits after {@code base}, up to {@code latest}, with their statistics. A
   * compaction's are left out, as it changes no row. Empty if the log has lost one of those
   * commits.
   *
   * @param counts whether the commit of a version is of interest
   */
  public static Optional<List<DataFile>> between(
      TableSnapshot base, TableSnapshot latest, LongPredicate counts) {
    DeltaTable table = latest.table();
    Map<String, DataFile> known = new HashMap<>();
    base.files().forEach(file -> known.put(file.path(), file));
    List<DataFile> changed = new ArrayList<>();
    return table.reading(
        () -> {
          for (long version = base.version() + 1; version <= latest.version(); version++) {
            boolean counted = counts.test(version);
            LogFile commit = table.cachedLog().file(table.commitFile(version));
            try {
              commit.read(
                  Action.FILES,
                  action -> {
                    if (action.type() == Action.Type.ADD) {
                      known.put(action.path(), FileActions.dataFile(action));
                    }
                    DataFile file = known.get(action.path());
                    if (counted && file != null && action.changesData()) {
                      changed.add(file);
                    }
                  });
            } catch (NoSuchFileException erased) {
              return Optional.empty();
            }
          }
          return Optional.of(changed);
        });
  }
}
