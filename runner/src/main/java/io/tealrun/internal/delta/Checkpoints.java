package io.tealrun.internal.delta;

import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.utils.FileStatus;
import io.tealrun.internal.storage.FolderMovedException;
import io.tealrun.internal.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a table gets a checkpoint, and when its checkpoints need repair. Threads may share
 * it.
 */
public final class Checkpoints {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

  private final DeltaTable table;

  /** The checkpoint last found not to be faulty, so that each is looked into once. */
  private volatile List<FileStatus> sound = List.of();

  /** Whether the next commit gets a checkpoint, because the last one is or was faulty. */
  private volatile boolean wanted;

  Checkpoints(DeltaTable table) {
    this.table = table;
  }

  /** Whether other engines could misread the table until its next commit, which repairs it. */
  public boolean needRepair(TableSnapshot latest) {
    return new Commit(table, Optional.of(latest), latest.definition()).changesProtocol()
        || table.reading(() -> restsOnFaulty(latest));
  }

  /** Throws if a faulty checkpoint has led another engine to damage the table. */
  public void checkUndamaged(TableSnapshot latest) {
    repairing(latest, /* checked= */ true, /* replacing= */ false);
  }

  /** Repairs the checkpoints of all versions, unless it is too late for that. */
  public void repairAll(TableSnapshot latest) {
    repairing(latest, /* checked= */ true, /* replacing= */ true);
  }

  /** Tells whether {@code base} is still good to commit on, which it is not after a repair. */
  boolean beforeCommit(TableSnapshot base, Change change) {
    if (!table.reading(() -> restsOnFaulty(base))) {
      return true;
    }
    boolean replaced =
        repairing(base, /* checked= */ !change.restatesAllRows(), /* replacing= */ true);
    wanted = true;
    return !replaced;
  }

  /** Never fails, as the commit stands without a checkpoint. */
  void afterCommit(TableSnapshot snapshot) {
    try {
      int interval = TableConfig.CHECKPOINT_INTERVAL.fromMetadata(snapshot.kernel().getMetadata());
      if (wanted) {
        table.forgetSnapshot();
        new CheckpointRepair(snapshot).supersede();
        wanted = false;
      } else if (snapshot.version() > 0 && snapshot.version() % interval == 0) {
        table.forgetSnapshot();
        Optional<Location.Entry> written =
            new CheckpointWriter(snapshot, LogReplay.of(snapshot)).create();
        // A remote log's files are known only by a listing.
        if (written.isPresent() && !table.isRemote()) {
          TableSnapshot same = snapshot.from(written.get());
          sound = same.kernel().getLogSegment().getCheckpoints();
          table.remember(same);
        }
      }
    } catch (FolderMovedException e) {
      table.tidyAfterMove();
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "{} is committed at version {}, but its checkpoint failed",
          table.name(),
          snapshot.version(),
          e);
    }
  }

  private boolean repairing(TableSnapshot latest, boolean checked, boolean replacing) {
    try {
      var repair = new CheckpointRepair(latest);
      if (checked) {
        repair.checkUndamaged();
      }
      return replacing && repair.replaceContradictory();
    } catch (IOException | RuntimeException e) {
      throw table.failure("change", e);
    }
  }

  private boolean restsOnFaulty(TableSnapshot snapshot) throws IOException {
    List<FileStatus> checkpoint = snapshot.kernel().getLogSegment().getCheckpoints();
    if (checkpoint.isEmpty() || checkpoint.equals(sound)) {
      return false;
    } else if (FaultyCheckpoints.isFaulty(table, LogReplay.of(snapshot).checkpoint().get(0))) {
      return true;
    }
    sound = checkpoint;
    return false;
  }
}
