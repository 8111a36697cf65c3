package io.tealrun.internal.storage;

import java.io.IOException;

/** A request that publishes a file got no answer, and might still take effect. */
public final class InDoubtException extends IOException {
  public InDoubtException(String message, Throwable cause) {
    super(message, cause);
  }
}
