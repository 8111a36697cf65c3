package io.tealrun;

import org.jspecify.annotations.Nullable;

/**
 * Another writer changed what a write depends on. Nothing was committed, so it can be run again.
 */
public class ConcurrentWriteException extends TealrunException {
  public ConcurrentWriteException(String message) {
    super(message);
  }

  public ConcurrentWriteException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public ConcurrentWriteException withMessage(String message, @Nullable Throwable cause) {
    return new ConcurrentWriteException(message, cause);
  }
}
