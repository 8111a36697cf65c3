package io.tealrun;

import org.jspecify.annotations.Nullable;

/** SQL that is wrong, or whose rows do not fit their table. Running it again will not help. */
public class QueryException extends TealrunException {
  public QueryException(String message) {
    super(message);
  }

  public QueryException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public QueryException withMessage(String message, @Nullable Throwable cause) {
    return new QueryException(message, cause);
  }
}
