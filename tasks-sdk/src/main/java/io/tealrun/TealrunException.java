package io.tealrun;

import org.jspecify.annotations.Nullable;

/** Every failure that tealrun reports. The message says where, what, and what to do about it. */
public class TealrunException extends RuntimeException {
  public TealrunException(String message) {
    super(message);
  }

  public TealrunException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
