package io.tealrun;

import org.jspecify.annotations.Nullable;

/** A mistake found before any task ran, so nothing was written. */
public class InvalidPipelineException extends TealrunException {
  public InvalidPipelineException(String message) {
    super(message);
  }

  public InvalidPipelineException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public InvalidPipelineException withMessage(String message, @Nullable Throwable cause) {
    return new InvalidPipelineException(message, cause);
  }
}
