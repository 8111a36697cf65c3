package io.tealrun.internal.delta;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The commits that one job has read, so that it reads none twice. Threads may share it. */
public final class CommitCache {
  private final Map<String, Map<Long, CommitInfo>> byTable = new ConcurrentHashMap<>();

  /** By version. A copy of a table has its id, and a table that was made again has its folder. */
  Map<Long, CommitInfo> of(TableSnapshot snapshot) {
    return byTable.computeIfAbsent(
        snapshot.id() + snapshot.table().location().url(), unused -> new ConcurrentHashMap<>());
  }
}
