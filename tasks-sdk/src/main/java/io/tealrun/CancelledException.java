package io.tealrun;

import org.jspecify.annotations.Nullable;

/** Work was stopped by a time-out, an interrupt or the closing of its connection. */
public final class CancelledException extends TealrunException {
  public CancelledException(String message) {
    super(message);
  }

  public CancelledException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public CancelledException withMessage(String message, @Nullable Throwable cause) {
    return new CancelledException(message, cause);
  }
}
