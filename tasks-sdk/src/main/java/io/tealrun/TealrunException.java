package io.tealrun;

import org.jspecify.annotations.Nullable;

/**
 * Every failure that tealrun reports. The message says where, what, and what to do about it. Those
 * that a caller may want to handle apart have subclasses.
 */
public class TealrunException extends RuntimeException {
  public TealrunException(String message) {
    super(message);
  }

  public TealrunException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** A failure of the same type in other words, such as with its place in front. */
  public TealrunException withMessage(String message, @Nullable Throwable cause) {
    return new TealrunException(message, cause);
  }
}
