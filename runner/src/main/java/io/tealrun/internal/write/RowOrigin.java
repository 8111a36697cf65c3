package io.tealrun.internal.write;

import io.tealrun.internal.catalog.Snapshots;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.Optional;

/**
 * What a write's rows owe to the table that they go to. It is taken before the checks run, since
 * what those read is no part of the rows.
 *
 * @param ownRows whether they may have been made from the table's rows
 * @param timeTravel whether the table was asked for as of a version or a time
 * @param earlierVersion the newest version that was read, if that is earlier than the base
 */
record RowOrigin(boolean ownRows, boolean timeTravel, Optional<TableSnapshot> earlierVersion) {

  /** By what a transaction has read so far. */
  static RowOrigin of(Transaction transaction) {
    Snapshots snapshots = transaction.session().snapshots();
    TableName name = transaction.name();
    long base = transaction.base().map(TableSnapshot::version).orElse(-1L);
    boolean versionIsUnknown = transaction.inheritsOwnRows() || snapshots.hasReadByPath(name);
    return new RowOrigin(
        transaction.dependsOnOwnRows(),
        snapshots.hasTimeTravelled(name),
        snapshots.newestShown(name).filter(shown -> !versionIsUnknown && shown.version() < base));
  }
}
