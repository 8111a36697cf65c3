package io.tealrun.internal.delta;

import io.delta.kernel.TableManager;
import io.delta.kernel.internal.DeltaHistoryManager;
import io.delta.kernel.internal.SnapshotImpl;
import io.tealrun.TealrunException;
import java.time.Instant;
import java.util.List;

/** Opens a table's earlier versions. */
public final class TimeTravel {
  private TimeTravel() {}

  /** Throws unless the table has reached that version. */
  public static void requireVersion(TableSnapshot latest, long version) {
    DeltaTable table = latest.table();
    if (version < 0 || version > latest.version()) {
      throw new TealrunException(
          "Table "
              + table.name()
              + " has no version "
              + version
              + ". Its latest is "
              + latest.version()
              + ".");
    }
  }

  public static TableSnapshot toVersion(TableSnapshot latest, long version) {
    requireVersion(latest, version);
    DeltaTable table = latest.table();
    return version == latest.version()
        ? latest
        : table.reading(
            () ->
                new TableSnapshot(
                    table,
                    (SnapshotImpl)
                        TableManager.loadSnapshot(TableFileIo.ROOT)
                            .atVersion(version)
                            .build(table.engine()),
                    null));
  }

  /** The version that was current at that time. */
  public static TableSnapshot toTime(TableSnapshot latest, Instant time) {
    DeltaTable table = latest.table();
    long version =
        table.reading(
            () ->
                DeltaHistoryManager.getVersionBeforeOrAtTimestamp(
                    table.engine(),
                    latest.kernel().getLogPath(),
                    time.toEpochMilli(),
                    latest.kernel(),
                    List.of()));
    return toVersion(latest, Math.min(version, latest.version()));
  }
}
