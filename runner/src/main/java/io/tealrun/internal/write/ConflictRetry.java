package io.tealrun.internal.write;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.internal.util.Retry;
import java.time.Duration;
import java.util.function.Supplier;

/** Does work again after a {@link ConflictException}, a bounded number of times. */
public final class ConflictRetry {
  private static final int MAX_RUNS = 10;
  static final String INTERRUPTED = "The write was interrupted. Nothing was committed.";

  /** The pauses are random, so that rivals stop colliding. */
  private static final Retry RUNS =
      new Retry(MAX_RUNS, Duration.ofMillis(10), Duration.ofMillis(640), /* jitter= */ 1);

  private ConflictRetry() {}

  public static <T> T run(String table, Supplier<T> work) {
    return RUNS.get(
        () -> {
          try {
            return work.get();
          } catch (ConflictException conflict) {
            throw Retry.after(
                new ConcurrentWriteException(
                    "Other writers changed %s during each of %s runs of this task, which depends on it. Nothing was committed. Run it again, or schedule the writers apart."
                        .formatted(table, MAX_RUNS),
                    conflict));
          }
        },
        INTERRUPTED);
  }
}
