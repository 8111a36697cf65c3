package io.tealrun.internal.source;

import org.jspecify.annotations.Nullable;

/** A database's value has no exact place in its column. The reason never quotes the value. */
final class UnloadableValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final @Nullable String castTo;

  UnloadableValueException(String reason) {
    this(reason, null);
  }

  /**
   * @param castTo the database's type that would load the value, if text would not
   */
  UnloadableValueException(String reason, @Nullable String castTo) {
    super(reason);
    this.castTo = castTo;
  }

  /** An expression of the column that can be loaded. */
  String conversion(String column, Dialect dialect) {
    return castTo == null ? dialect.asText(column) : "CAST(" + column + " AS " + castTo + ")";
  }
}
