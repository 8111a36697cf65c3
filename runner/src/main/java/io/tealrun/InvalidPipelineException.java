package io.tealrun;

/** A mistake found before any task ran, so nothing was written. */
public final class InvalidPipelineException extends TealrunException {
  public InvalidPipelineException(String message) {
    super(message);
  }

  public InvalidPipelineException(String message, Throwable cause) {
    super(message, cause);
  }
}
