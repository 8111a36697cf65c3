package io.tealrun.internal.delta;

import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorStoredBitmap;
import io.tealrun.TealrunException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** Reads which rows of a data file have been deleted. */
public final class DeletionVectors {
  private DeletionVectors() {}

  /** The positions of the deleted rows, ascending from 0. */
  public static long[] positions(DeltaTable table, DataFile file) {
    return file.deletionVector()
        .map(vector -> table.reading(() -> load(table, file, vector)))
        .orElse(new long[0]);
  }

  private static long[] load(DeltaTable table, DataFile file, DataFile.DeletionVector vector) {
    var descriptor =
        new DeletionVectorDescriptor(
            vector.storageType(),
            vector.pathOrInlineDv(),
            vector.offset(),
            vector.sizeInBytes(),
            vector.cardinality());
    String subject = "the deletion vector of " + file.path();
    long[] positions;
    try {
      positions =
          new DeletionVectorStoredBitmap(descriptor, Optional.of(TableFileIo.ROOT))
              .load(table.engine().getFileSystemClient())
              .toArray();
    } catch (IOException | RuntimeException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new TealrunException(subject + " is unreadable: " + cause, e);
    }
    if (positions.length != vector.cardinality()) {
      throw new TealrunException(
          subject + " has " + positions.length + " rows, but the log says " + vector.cardinality());
    }
    return positions;
  }
}
