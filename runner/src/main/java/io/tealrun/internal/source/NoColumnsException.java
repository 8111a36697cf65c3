package io.tealrun.internal.source;

import io.tealrun.TealrunException;

/** A source gave no rows, and nothing says which columns they would have had. */
public final class NoColumnsException extends TealrunException {
  private static final long serialVersionUID = 1L;

  NoColumnsException(String source) {
    super(source + " has no records, so its columns are unknown. State them under columns.");
  }
}
