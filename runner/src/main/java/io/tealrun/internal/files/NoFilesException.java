package io.tealrun.internal.files;

import io.tealrun.QueryException;

/** A reader was given no file to read. For a write that only takes in rows, that is a quiet day. */
public final class NoFilesException extends QueryException {
  public NoFilesException(String message) {
    super(message);
  }
}
