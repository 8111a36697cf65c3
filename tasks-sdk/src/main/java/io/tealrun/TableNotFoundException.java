package io.tealrun;

import org.jspecify.annotations.Nullable;

/** A table that SQL or a command names does not exist. */
public final class TableNotFoundException extends QueryException {
  public TableNotFoundException(String message) {
    super(message);
  }

  public TableNotFoundException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public TableNotFoundException withMessage(String message, @Nullable Throwable cause) {
    return new TableNotFoundException(message, cause);
  }
}
