package io.tealrun.internal.storage.azure;

import java.io.InterruptedIOException;
import java.time.Duration;

/** When, and how often, a failed request is sent again. */
final class Backoff {
  static final int RETRIES = 6;
  static final Duration FIRST = Duration.ofMillis(100);
  static final Duration LONGEST = Duration.ofSeconds(60);

  private Backoff() {}

  static boolean isTransient(int status) {
    return status == 408 || status == 429 || status >= 500;
  }

  static Duration after(int failures) {
    return FIRST.multipliedBy(1L << failures);
  }

  static void pause(Duration pause) throws InterruptedIOException {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the thread was interrupted");
    }
  }
}
