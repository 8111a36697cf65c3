package io.tealrun.internal.delta;

import io.tealrun.CancelledException;
import io.tealrun.CommitOutcomeUnknownException;
import io.tealrun.TealrunException;
import io.tealrun.internal.storage.Location.Entry;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes one version the first of a table's log. What came before it is then told only by a
 * checkpoint without tombstones, which would hold the partition values of removed files.
 */
public final class LogCut {
  private static final String ERASED_AT = "historyErasedAt";

  /** A remote log is cut this long after its commit, which spares quicker writes a request. */
  private static final Duration NOTICE = Duration.ofSeconds(10);

  private LogCut() {}

  /** What the commit at which the log is to be cut says of itself. */
  public static Map<String, String> notes() {
    return Map.of(ERASED_AT, String.valueOf(System.currentTimeMillis()));
  }

  /** Whether the log was cut at this commit, by its writer's clock no earlier than that. */
  public static boolean isSince(CommitInfo commit, long millis) {
    return commit.parameter(ERASED_AT).filter(time -> Long.parseLong(time) >= millis).isPresent();
  }

  /**
   * Whether an erasure has begun since a snapshot, and so may have deleted its files. It explains
   * another failure, and so never fails itself.
   */
  public static boolean isKnownToHaveBegunAfter(TableSnapshot snapshot) {
    try {
      return snapshot.table().latest().stream()
          .flatMap(latest -> History.after(snapshot.version(), latest).stream())
          .anyMatch(commit -> commit.parameter(ERASED_AT).isPresent());
    } catch (TealrunException unknown) {
      return false;
    }
  }

  /** Cuts the log, and gives the files that it deleted. The table is valid after each step. */
  public static List<Entry> at(TableSnapshot first) throws IOException {
    DeltaTable table = first.table();
    if (table.isRemote()) {
      try {
        Thread.sleep(NOTICE.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancelledException(
            "Erasing the history of " + table.name() + " was interrupted. Run it again.");
      }
    }
    List<Entry> sidecars = new LogListing(first).sidecars();
    var checkpoint = new CheckpointWriter(first, LogReplay.of(first));
    checkpoint.replaceWithoutTombstones();
    // A later checkpoint goes too, since it has taken over the tombstones.
    List<Entry> gone =
        table.log().list().stream()
            .filter(
                file -> !file.isFolder() && isSuperseded(file.location().name(), first.version()))
            .filter(file -> !file.location().name().equals(checkpoint.file().name()))
            .sorted(Comparator.comparing(file -> file.location().name()))
            .toList();
    try {
      // Oldest first, so that no version looks free while the one before it is still there.
      for (Entry file : gone) {
        FolderIdentity.delete(first, List.of(file));
      }
      FolderIdentity.delete(first, sidecars);
    } finally {
      table.forgetLog();
    }
    return Stream.concat(gone.stream(), sidecars.stream()).toList();
  }

  private static boolean isSuperseded(String name, long first) {
    return LogListing.VERSIONED.matcher(name).matches()
        && (LogListing.version(name) < first || name.contains(".checkpoint."));
  }

  /**
   * Throws if a commit on this parent may have taken a version that a cut had just freed.
   *
   * @param begun a {@link System#nanoTime} from before the parent was found to be the latest
   */
  public static void checkNotCutAfter(TableSnapshot parent, long begun) {
    DeltaTable table = parent.table();
    if (table.isRemote() && System.nanoTime() - begun < NOTICE.minusSeconds(1).toNanos()) {
      return;
    }
    try {
      if (table.commitFile(parent.version()).status().isPresent()) {
        return;
      }
    } catch (IOException | TealrunException unanswered) {
      return; // The parent was there a moment ago, and the commit is known to be written.
    }
    table.forgetLog();
    throw new CommitOutcomeUnknownException(
        "It is not known whether the write to %s counts, because the table's history was erased, or the table moved, while it committed. Look at the table's rows before running the task again."
            .formatted(table.name()),
        new NoSuchFileException(table.commitFile(parent.version()).url()));
  }
}
