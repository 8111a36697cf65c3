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
   *
   * @throws ConflictException if it has asked for a version, which a rival's commit may have made
   *     an earlier one or, in a staged run, given another number
   */
  @Override
  Map<String, Long> batches(
      Optional<TableSnapshot> parent, Transaction transaction, RowOrigin origin) {
    if (origin.timeTravel() && !parent.equals(transaction.base())) {
      throw new ConflictException(transaction.table().name());
    }
    Optional<TableSnapshot> earlier = origin.earlierVersion();
    if (parent.isPresent() && earlier.isPresent()) {
      return Batches.of(earlier.get()).recordedAfter(parent.get());
    }
    return parent.isEmpty() || origin.ownRows()
        ? Batches.unchanged(parent)
        : Batches.freeingAll(parent.get());
  }
}
