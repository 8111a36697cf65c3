package io.tealrun.internal.delta;

import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.lang.Lazy;
import io.delta.kernel.internal.metrics.SnapshotQueryContext;
import io.delta.kernel.internal.replay.LogReplay;
import java.util.Optional;

/** Makes variants of Kernel's snapshots, which have no builder. */
final class KernelSnapshots {
  private KernelSnapshots() {}

  /**
   * The snapshot with that metadata, and without another engine's checksum file. Kernel refuses to
   * remove a file that the checksum's writer did not count, although we write no checksum.
   */
  static SnapshotImpl withoutChecksum(SnapshotImpl snapshot, Metadata metadata, Engine engine) {
    return new SnapshotImpl(
        snapshot.getDataPath(),
        snapshot.getVersion(),
        snapshot.getLazyLogSegment(),
        new LogReplay(
            engine,
            snapshot.getDataPath(),
            snapshot.getLazyLogSegment(),
            new Lazy<>(Optional::empty)),
        snapshot.getProtocol(),
        metadata,
        snapshot.getCommitter(),
        SnapshotQueryContext.forVersionSnapshot(snapshot.getPath(), snapshot.getVersion()),
        Optional.empty());
  }
}
