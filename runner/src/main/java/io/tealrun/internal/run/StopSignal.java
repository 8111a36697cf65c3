package io.tealrun.internal.run;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.internal.delta.CommitInfo;
import io.tealrun.internal.delta.History;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.storage.Location;
import io.tealrun.internal.util.Failures;
import io.tealrun.internal.write.Author;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Watches for the file in the run log by which a resumption or an undo stops a run whose process is
 * still going. In remote storage a look costs a request, so there it looks only for a reason.
 * Threads may share it.
 */
final class StopSignal {
  private final String run;
  private final Optional<Location> file;
  private final long started = System.currentTimeMillis();
  private volatile boolean received;

  /** {@code file} is empty if the run is not recorded. */
  StopSignal(String run, Optional<Location> file) {
    this.run = run;
    this.file = file;
  }

  /** Throws if another process has taken the run over. */
  void check() {
    try {
      if (file.isPresent() && file.get().status().isPresent()) {
        received = true;
      }
    } catch (IOException e) {
      throw Failures.ofIo("Cannot read " + file.orElseThrow().url() + ": " + e, e);
    }
    if (received) {
      throw new ConcurrentWriteException(
          "Another process has resumed or undone run %s while this one was running it, so this one stops. If it was undone, undo it again, to take back anything that it has committed since."
              .formatted(run));
    }
  }

  /** As {@link #check}, where that costs no request. */
  void checkIfLocal() {
    if (isLocal()) {
      check();
    }
  }

  /** As {@link #check}, if another process may have written a table since this one began. */
  void checkBeforeWriting(TableSnapshot table, Predicate<CommitInfo> isOwn) {
    if (isLocal()
        || History.last(table)
            .filter(
                commit -> !isOwn.test(commit) && (commit.isAfter(started) || concernsRun(commit)))
            .isPresent()) {
      check();
    }
  }

  /** Such a commit counts whatever its writer's clock says. */
  private boolean concernsRun(CommitInfo commit) {
    return Stream.of(Author.RUN, CommitInfo.UNDOES)
        .anyMatch(note -> commit.parameter(note).equals(Optional.of(run)));
  }

  private boolean isLocal() {
    return file.map(stop -> stop.localPath().isPresent()).orElse(true);
  }

  boolean isReceived() {
    return received;
  }
}
