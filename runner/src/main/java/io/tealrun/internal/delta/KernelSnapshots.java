package io.tealrun.internal.delta;

import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.lang.Lazy;
import io.delta.kernel.internal.metrics.SnapshotQueryContext;
import io.delta.kernel.internal.replay.LogReplay;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.utils.FileStatus;
import io.tealrun.internal.storage.Location;
import java.util.List;
import java.util.Optional;

/** Makes variants of Kernel's snapshots, which have no builder. */
final class KernelSnapshots {
  private KernelSnapshots() {}

  /**
   * The snapshot with that metadata, and without another engine's checksum file. Kernel refuses to
   * remove a file that the checksum's writer did not count, although we write no checksum.
   */
  static SnapshotImpl withoutChecksum(SnapshotImpl snapshot, Metadata metadata, Engine engine) {
    return with(snapshot, snapshot.getLazyLogSegment(), metadata, engine);
  }

  /** The snapshot as it is read from a checkpoint of its own version. */
  static SnapshotImpl from(Location.Entry checkpoint, SnapshotImpl snapshot, Engine engine) {
    LogSegment old = snapshot.getLogSegment();
    var file =
        FileStatus.of(
            old.getLogPath() + "/" + checkpoint.location().name(),
            checkpoint.size(),
            checkpoint.modified().toEpochMilli());
    var segment =
        new LogSegment(
            old.getLogPath(),
            old.getVersion(),
            List.of(),
            List.of(),
            List.of(file),
            old.getDeltaFileAtEndVersion(),
            Optional.empty(),
            old.getMaxPublishedDeltaVersion());
    return with(snapshot, new Lazy<>(() -> segment), snapshot.getMetadata(), engine);
  }

  private static SnapshotImpl with(
      SnapshotImpl snapshot, Lazy<LogSegment> segment, Metadata metadata, Engine engine) {
    return new SnapshotImpl(
        snapshot.getDataPath(),
        snapshot.getVersion(),
        segment,
        new LogReplay(engine, snapshot.getDataPath(), segment, new Lazy<>(Optional::empty)),
        snapshot.getProtocol(),
        metadata,
        snapshot.getCommitter(),
        SnapshotQueryContext.forVersionSnapshot(snapshot.getPath(), snapshot.getVersion()),
        Optional.empty());
  }
}
