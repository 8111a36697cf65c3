package io.tealrun.internal.write;

import io.tealrun.internal.delta.Batches;
import io.tealrun.internal.delta.TableSnapshot;
import java.util.Map;
import java.util.Optional;

/** Replaces a table's rows and schema with a query's. */
final class Overwrite extends QueryWrite {
  Overwrite(WriteRequest request) {
    super(request);
  }

  @Override
  public boolean replacesTable() {
    return true;
  }

  @Override
  Map<String, String> parameters() {
    return Map.of("mode", "Overwrite");
  }

  /**
   * Rows that were made from the table's own may still be those of its batches, as of the version
   * read.
   */
  @Override
  Map<String, Long> batches(Optional<TableSnapshot> parent, Transaction transaction) {
    // After a rival's commit, the version that was asked for may have become an earlier one.
    if (!parent.equals(transaction.base())
        && transaction.session().snapshots().hasTimeTravelled(request.table())) {
      throw new ConflictException(transaction.table().name());
    }
    Optional<TableSnapshot> earlier = transaction.earlierVersionRead();
    if (parent.isPresent() && earlier.isPresent()) {
      return Batches.of(earlier.get()).recordedAfter(parent.get());
    }
    return parent.isEmpty() || transaction.dependsOnOwnRows()
        ? Batches.unchanged(parent)
        : Batches.freeingAll(parent.get());
  }
}
