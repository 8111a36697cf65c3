package io.tealrun.internal.delta;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows that a table loses and gains when some files take the place of others, as files to scan.
 * Where a file stays with another deletion vector, a vector hides the rows that did not change.
 */
record FileDifference(List<DataFile> lost, List<DataFile> gained) {
  /** Only the files that are wholly new keep their bounds. */
  static FileDifference between(DeltaTable table, List<DataFile> removed, List<DataFile> added) {
    Map<String, DataFile> gone = new LinkedHashMap<>();
    removed.forEach(file -> gone.put(DataFile.decoded(file.path()), file.withoutBounds()));
    List<DataFile> lost = new ArrayList<>();
    List<DataFile> gained = new ArrayList<>();
    for (DataFile file : added) {
      DataFile earlier = gone.remove(DataFile.decoded(file.path()));
      if (earlier == null) {
        gained.add(file);
      } else {
        RoaringBitmap was = DeletionVectors.positions(table, earlier);
        RoaringBitmap is = DeletionVectors.positions(table, file);
        rowsOf(file, RoaringBitmap.andNot(is, was)).ifPresent(lost::add);
        rowsOf(file, RoaringBitmap.andNot(was, is)).ifPresent(gained::add);
      }
    }
    lost.addAll(gone.values());
    return new FileDifference(lost, gained);
  }

  private static Optional<DataFile> rowsOf(DataFile file, RoaringBitmap positions) {
    return positions.isEmpty()
        ? Optional.empty()
        : Optional.of(DeletionVectors.only(file.withoutBounds(), positions));
  }
}
