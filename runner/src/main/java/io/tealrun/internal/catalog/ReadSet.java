package io.tealrun.internal.catalog;

import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The table versions behind values that outlive their session: a variable, a temporary table, or
 * whatever a Java task has queried. A write that uses such values checks that they are not stale.
 * Threads may share it.
 */
public final class ReadSet {
  /** Stands for the version of a table that did not exist. */
  public static final long ABSENT = -1;

  private final String holder;
  private final Map<String, Long> versions = new HashMap<>();
  private final Map<String, Long> direct = new HashMap<>();
  private volatile boolean committed;

  /** {@code holder} is how an error names what holds the values. */
  public ReadSet(String holder) {
    this.holder = holder;
  }

  public String holder() {
    return holder;
  }

  /** The oldest version read of each table, by the URL of its folder. */
  public synchronized Map<String, Long> versions() {
    return Map.copyOf(versions);
  }

  /** The version of each table that the holder's own SQL last read, not through other values. */
  public synchronized Map<String, Long> directVersions() {
    return Map.copyOf(direct);
  }

  /** Notes that the holder has committed, and so cannot simply start again. */
  public void noteCommit() {
    committed = true;
  }

  public boolean hasCommitted() {
    return committed;
  }

  synchronized void note(DeltaTable table, Optional<TableSnapshot> seen) {
    long version = seen.map(TableSnapshot::version).orElse(ABSENT);
    direct.put(table.location().url(), version);
    noteAll(Map.of(table.location().url(), version));
  }

  synchronized void noteAll(Map<String, Long> more) {
    more.forEach((table, version) -> versions.merge(table, version, Math::min));
  }
}
