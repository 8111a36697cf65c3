package io.tealrun.internal.util;

import io.tealrun.CancelledException;
import io.tealrun.StorageException;
import io.tealrun.TealrunException;

/** Chooses the public exception for a failed request to a disk, a store or a server. */
public final class Failures {
  private Failures() {}

  /**
   * A {@link CancelledException} if this thread has been interrupted, or else a {@link
   * StorageException}. The cause's type cannot tell: libraries report time-outs as interrupts.
   */
  public static TealrunException ofIo(String message, Exception cause) {
    return Thread.currentThread().isInterrupted()
        ? new CancelledException(message, cause)
        : new StorageException(message, cause);
  }

  /** A failure as one of tealrun's, which it may be already. */
  public static TealrunException of(RuntimeException failure) {
    return failure instanceof TealrunException known
        ? known
        : new TealrunException(failure.toString(), failure);
  }
}
