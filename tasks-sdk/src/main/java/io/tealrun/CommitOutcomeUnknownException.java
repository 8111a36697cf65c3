package io.tealrun;

import org.jspecify.annotations.Nullable;

/** A commit may or may not have happened. Look at the table's history before writing again. */
public final class CommitOutcomeUnknownException extends TealrunException {
  public CommitOutcomeUnknownException(String message) {
    super(message);
  }

  public CommitOutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public CommitOutcomeUnknownException withMessage(String message, @Nullable Throwable cause) {
    return new CommitOutcomeUnknownException(message, cause);
  }
}
