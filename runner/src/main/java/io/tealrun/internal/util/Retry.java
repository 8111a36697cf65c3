package io.tealrun.internal.util;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.RetryPolicyBuilder;
import io.tealrun.CancelledException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOSupplier;

/**
 * Repeats work after pauses that double. An attempt asks for another with {@code throw
 * Retry.after(failure)}, and the caller gets that failure if no attempt is left. Any other
 * exception ends the work at once.
 *
 * @param maxAttempts how many in all, or {@link #UNLIMITED}
 * @param jitter the share, from 0 to 1, by which each pause is made longer or shorter at random
 */
public record Retry(int maxAttempts, Duration firstPause, Duration longestPause, double jitter) {
  public static final int UNLIMITED = -1;

  /** Failsafe takes a negative pause to mean its own. */
  private static final Duration USUAL_PAUSE = Duration.ofSeconds(-1);

  public Retry(int maxAttempts, Duration firstPause, Duration longestPause) {
    this(maxAttempts, firstPause, longestPause, 0);
  }

  /** What an attempt throws for a failure that may pass. */
  public static RuntimeException after(Exception failure) {
    return new TransientFailure(failure, USUAL_PAUSE);
  }

  /** The same, with the pause that a server asked for. One over the longest ends the work. */
  public static RuntimeException after(Exception failure, Duration pause) {
    return new TransientFailure(failure, pause.isNegative() ? Duration.ZERO : pause);
  }

  /** An interrupt during a pause gives an {@link InterruptedIOException}, and stays set. */
  public <T> T call(IOSupplier<T> attempt) throws IOException {
    try {
      return attempt.get();
    } catch (TransientFailure first) {
      return Repeater.resume(this, first, attempt);
    }
  }

  /** For work without checked exceptions. An interrupt gives a {@link CancelledException}. */
  public <T> T get(Supplier<T> attempt, String messageIfInterrupted) {
    try {
      return call(attempt::get);
    } catch (InterruptedIOException e) {
      throw new CancelledException(messageIfInterrupted, e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class TransientFailure extends RuntimeException {
    private final Duration pause;

    TransientFailure(Exception failure, Duration pause) {
      super(null, failure, /* enableSuppression= */ false, /* writableStackTrace= */ false);
      this.pause = pause;
    }
  }

  /** A class of its own, so that Failsafe is loaded only once something has failed. */
  private static final class Repeater {
    static <T> T resume(Retry retry, TransientFailure first, IOSupplier<T> attempt)
        throws IOException {
      try {
        return Failsafe.with(Repeater.<T>policy(retry))
            .get(
                context -> {
                  if (context.isFirstAttempt()) {
                    throw first;
                  }
                  return attempt.get();
                });
      } catch (TransientFailure | FailsafeException wrapper) {
        Throwable failure = wrapper.getCause();
        if (failure instanceof InterruptedException) {
          throw new InterruptedIOException("the thread was interrupted");
        } else if (failure instanceof RuntimeException unchecked) {
          throw unchecked;
        }
        throw failure instanceof IOException io ? io : new IOException(failure);
      }
    }

    private static <T> RetryPolicy<T> policy(Retry retry) {
      RetryPolicyBuilder<T> policy =
          RetryPolicy.<T>builder()
              .handleIf(
                  thrown ->
                      thrown instanceof TransientFailure failure
                          && failure.pause.compareTo(retry.longestPause()) <= 0)
              .withMaxAttempts(retry.maxAttempts())
              .withBackoff(retry.firstPause(), retry.longestPause())
              .withDelayFn(context -> context.<TransientFailure>getLastException().pause);
      return (retry.jitter() > 0 ? policy.withJitter(retry.jitter()) : policy).build();
    }
  }
}
