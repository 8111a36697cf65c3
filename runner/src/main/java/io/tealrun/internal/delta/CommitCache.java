package io.tealrun.internal.delta;

import io.tealrun.internal.storage.Location;
import io.tealrun.internal.storage.Overlay;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The commits that one job has read, so that it reads none twice. Threads may share it. */
public final class CommitCache {
  private final Map<String, Map<Long, CommitInfo>> byTable = new ConcurrentHashMap<>();

  /**
   * By version. A copy of a table has its id, a table that was made again has its folder, and a
   * branch has both.
   */
  Map<Long, CommitInfo> of(TableSnapshot snapshot) {
    Location log = snapshot.table().log();
    return byTable.computeIfAbsent(
        snapshot.id() + (log instanceof Overlay branch ? branch.layer() : log).url(),
        unused -> new ConcurrentHashMap<>());
  }
}
