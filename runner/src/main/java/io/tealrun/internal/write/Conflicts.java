package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.read.Pins;
import io.tealrun.internal.read.TableName;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The one place that decides what a write does when another has committed first. */
final class Conflicts {
  private static final int FIRST_PAUSE_MILLIS = 5;
  private static final int MAX_DOUBLINGS = 8;

  private Conflicts() {}

  /**
   * Whether files staged against one version may be committed on a later one. If not, the task has
   * to run again.
   */
  static boolean canRebase(
      Optional<TableSnapshot> staged, Optional<TableSnapshot> latest, Pins pins, TableName target) {
    return !pins.hasRead(target)
        && staged.isPresent()
        && latest.isPresent()
        && latest.get().acceptsFilesOf(staged.get());
  }

  /** Waits a random, growing time, so that rivals stop colliding. */
  static void pause(int losses) {
    try {
      Thread.sleep(
          ThreadLocalRandom.current()
              .nextLong((long) FIRST_PAUSE_MILLIS << Math.min(losses, MAX_DOUBLINGS)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TealrunException("The write was interrupted. Nothing was committed.", e);
    }
  }
}
