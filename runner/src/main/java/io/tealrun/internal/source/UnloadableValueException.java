package io.tealrun.internal.source;

/** A database's value has no exact place in its column. The reason never quotes the value. */
final class UnloadableValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnloadableValueException(String reason) {
    super(reason);
  }
}
