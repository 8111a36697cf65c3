package io.tealrun.internal.catalog;

import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * The table versions behind values that outlive their session: what a Java task has queried, or
 * what a connection's variable was set from. Threads may share it.
 */
public final class ReadSet {
  private static final long ABSENT = -1;

  private final String holder;
  private final Map<String, Long> firstSeen = new HashMap<>();
  private final Map<String, Set<Long>> ownCommits = new HashMap<>();

  /** {@code holder} is how an error names what holds the values. */
  public ReadSet(String holder) {
    this.holder = holder;
  }

  public String holder() {
    return holder;
  }

  synchronized void note(DeltaTable table, Optional<TableSnapshot> seen) {
    firstSeen.putIfAbsent(table.location().url(), seen.map(TableSnapshot::version).orElse(ABSENT));
  }

  synchronized Map<String, Long> versions() {
    return Map.copyOf(firstSeen);
  }

  synchronized void noteAll(Map<String, Long> versions) {
    versions.forEach((table, version) -> firstSeen.merge(table, version, Math::min));
  }

  /** A commit by the holder itself does not outdate what it read. */
  public synchronized void committed(TableSnapshot snapshot) {
    ownCommits
        .computeIfAbsent(snapshot.table().location().url(), unused -> new HashSet<>())
        .add(snapshot.version());
  }

  public synchronized boolean hasCommitted() {
    return !ownCommits.isEmpty();
  }

  /** Whether someone else has changed the table's rows since they were read. */
  public synchronized boolean outdatedBy(TableSnapshot now) {
    String table = now.table().location().url();
    Long seen = firstSeen.get(table);
    Set<Long> own = ownCommits.getOrDefault(table, Set.of());
    return seen != null
        && (now.version() < seen
            || LongStream.rangeClosed(seen + 1, now.version())
                .anyMatch(
                    version ->
                        !own.contains(version) && History.changesRows(now.table(), version)));
  }
}
