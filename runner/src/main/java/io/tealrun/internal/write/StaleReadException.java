package io.tealrun.internal.write;

import io.tealrun.ConcurrentWriteException;
import io.tealrun.internal.catalog.ReadSet;

/**
 * A write rests on values that were read from its table before another writer changed it. Running
 * the write again would not refresh them, so their holder has to.
 */
public final class StaleReadException extends ConcurrentWriteException {
  private final transient ReadSet reads;

  StaleReadException(String table, ReadSet reads) {
    super(
        "Another writer changed %s after %s read it, so this write could lose or repeat rows. Nothing was committed. Read the table again, then write."
            .formatted(table, reads.holder()));
    this.reads = reads;
  }

  public ReadSet reads() {
    return reads;
  }
}
