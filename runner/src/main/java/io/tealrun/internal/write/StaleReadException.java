package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.internal.read.EarlierReads;

/** A write rests on values that were read from its table before another writer changed it. */
public final class StaleReadException extends TealrunException {
  private final transient EarlierReads reads;

  StaleReadException(String table, EarlierReads reads) {
    super(
        "Another writer changed "
            + table
            + " after "
            + reads.holder()
            + " read it, so this write could lose or repeat rows. Nothing was committed. Read the table again, then write.");
    this.reads = reads;
  }

  public EarlierReads reads() {
    return reads;
  }
}
