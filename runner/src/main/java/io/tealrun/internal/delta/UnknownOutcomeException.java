package io.tealrun.internal.delta;

import io.tealrun.TealrunException;

/** A commit may or may not have happened, so the files it names must stay. */
public final class UnknownOutcomeException extends TealrunException {
  UnknownOutcomeException(String table, long version, Throwable cause) {
    super(
        "It is not known whether version "
            + version
            + " of "
            + table
            + " was committed, because storage stopped answering: "
            + cause.getMessage()
            + ". Nothing was deleted. Look at the table's history before running the task again.",
        cause);
  }
}
