package io.tealrun.internal.read;

import io.tealrun.internal.delta.TableSnapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The one snapshot of each table that a session sees, and which of them its SQL has read. */
public final class Pins {
  private final Lakehouse lakehouse;
  private final Map<TableName, Optional<TableSnapshot>> snapshots = new HashMap<>();
  private final Set<TableName> read = new HashSet<>();

  Pins(Lakehouse lakehouse) {
    this.lakehouse = lakehouse;
  }

  /** The table as this session first saw it; empty if it was absent. */
  public Optional<TableSnapshot> snapshot(TableName name) {
    return snapshots.computeIfAbsent(name, unused -> lakehouse.table(name).latest());
  }

  /** As {@link #snapshot}, noting that results may now depend on it, or on its absence. */
  public Optional<TableSnapshot> read(TableName name) {
    read.add(name);
    return snapshot(name);
  }

  public boolean hasRead(TableName name) {
    return read.contains(name);
  }
}
