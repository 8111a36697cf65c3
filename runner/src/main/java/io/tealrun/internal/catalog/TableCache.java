package io.tealrun.internal.catalog;

import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.LogCache;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.BoundedCache;
import java.util.Optional;

/**
 * Keeps a lakehouse's open tables, with their latest snapshots, within a share of the heap. An
 * evicted table still serves whoever holds it, and is opened again for the next to ask. Threads may
 * share it.
 */
final class TableCache {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;

  /** Lets one table of any size stay, as it would otherwise replay its log for each statement. */
  private static final long MAX_WEIGHT_OF_A_TABLE = MAX_BYTES / 4 * 3;

  private record Entry(DeltaTable table, boolean folderExists) {}

  private final BoundedCache<TableName, Entry> entries = new BoundedCache<>(MAX_BYTES);
  private final LogCache logs = new LogCache();

  /** The table of that name, if its folder is known to exist. */
  Optional<DeltaTable> existing(TableName name) {
    return entries.get(name).filter(Entry::folderExists).map(Entry::table);
  }

  /** An absent table is kept too, so that its first writer and later readers share a snapshot. */
  synchronized DeltaTable open(TableName name, Location folder, boolean folderExists) {
    Entry kept = entries.get(name).orElse(null);

    DeltaTable table =
        kept != null && kept.table().location().url().equals(folder.url())
            ? kept.table()
            : new DeltaTable(name.toString(), folder, logs, resized -> reweigh(name, resized));
    put(name, table, folderExists);
    return table;
  }

  private synchronized void reweigh(TableName name, DeltaTable table) {
    Entry kept = entries.get(name).orElse(null);
    if (kept != null && kept.table() == table) {
      put(name, table, !table.wasAbsent() && (kept.folderExists() || table.wasSeen()));
    }
  }

  private void put(TableName name, DeltaTable table, boolean folderExists) {
    long weight = Math.min(table.retainedBytes(), MAX_WEIGHT_OF_A_TABLE);
    entries.put(name, new Entry(table, folderExists), weight);
  }
}
