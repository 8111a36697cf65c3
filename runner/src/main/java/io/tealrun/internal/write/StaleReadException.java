package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.ReadSet;

/** A write rests on values that were read from its table before another writer changed it. */
public final class StaleReadException extends TealrunException {
  private final transient ReadSet reads;

  StaleReadException(String table, ReadSet reads) {
    super(
        "Another writer changed "
            + table
            + " after "
            + reads.holder()
            + " read it, so this write could lose or repeat rows. Nothing was committed. Read the table again, then write.");
    this.reads = reads;
  }

  public ReadSet reads() {
    return reads;
  }
}
