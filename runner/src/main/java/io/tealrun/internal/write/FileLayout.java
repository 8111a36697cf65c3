package io.tealrun.internal.write;

import io.tealrun.internal.delta.Field;
import java.util.List;

/**
 * How one query's rows are put in files, beyond what the table prescribes.
 *
 * @param hidden columns that are stored too, but are no part of the table
 * @param copiedBytes the size of the files that the rows are carried over from, if they are
 */
record FileLayout(List<Field> hidden, List<Field> sortBy, long copiedBytes) {
  static FileLayout sortedBy(List<Field> sortBy) {
    return new FileLayout(List.of(), sortBy, 0);
  }

  FileLayout hiding(List<Field> columns) {
    return new FileLayout(columns, sortBy, copiedBytes);
  }
}
