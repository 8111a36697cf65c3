package io.tealrun.internal.maintenance;

import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.StateFile;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.delta.TimeTravel;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.write.StateReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the files of task state that a vacuum may delete. State lasts as long as the log has its
 * version, however short the retention of data files: a table that is only appended to can be
 * restored to any such version.
 */
final class UnneededState {
  private UnneededState() {}

  /** {@code oldest} is the log's first version. */
  static List<Location.Entry> find(TableSnapshot latest, long oldest, StateReader reader)
      throws IOException {
    Map<StateFile, Location.Entry> files = new HashMap<>();
    Location folder = latest.table().location().resolve(StateFile.FOLDER);
    for (Location.Entry entry : folder.isLink() ? List.<Location.Entry>of() : folder.list()) {
      // A file for a later version may yet be committed. No other can be.
      StateFile.named(entry.location().name())
          .filter(file -> file.version() <= latest.version())
          .ifPresent(file -> files.put(file, entry));
    }
    if (files.isEmpty()) {
      return List.of();
    }
    Set<StateFile> needed = new HashSet<>();
    for (StateFile named : Batches.statesSince(TimeTravel.toVersion(latest, oldest), latest)) {
      // A later state consists of files that these have, or that a later commit names.
      boolean hasOlderFiles = named.version() <= oldest && files.containsKey(named);
      needed.addAll(hasOlderFiles ? reader.filesOf(named) : List.of(named));
    }
    files.keySet().removeAll(needed);
    return List.copyOf(files.values());
  }
}
