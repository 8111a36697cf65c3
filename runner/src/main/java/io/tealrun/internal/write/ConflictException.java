package io.tealrun.internal.write;

import io.tealrun.ConcurrentWriteException;

/** Another commit has undone a transaction's work, which can be done again on the new version. */
public final class ConflictException extends ConcurrentWriteException {
  public ConflictException(String table) {
    super("Another writer changed " + table + ".");
  }
}
