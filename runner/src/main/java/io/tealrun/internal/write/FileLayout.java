package io.tealrun.internal.write;

import io.tealrun.internal.delta.Field;
import java.util.List;

/**
 * How one query's rows are put in files, beyond what the table prescribes.
 *
 * @param hidden columns that are stored too, but are no part of the table
 * @param copiedBytes the size of the files that the rows are carried over from, if they are
 * @param expectedRows a guess at the number of rows, or zero
 */
record FileLayout(List<Field> hidden, List<Field> sortBy, long copiedBytes, long expectedRows) {
  static FileLayout sortedBy(List<Field> sortBy) {
    return new FileLayout(List.of(), sortBy, 0, 0);
  }

  FileLayout hiding(List<Field> columns) {
    return new FileLayout(columns, sortBy, copiedBytes, expectedRows);
  }

  FileLayout copying(long bytes) {
    return new FileLayout(hidden, sortBy, bytes, expectedRows);
  }

  FileLayout expecting(long rows) {
    return new FileLayout(hidden, sortBy, copiedBytes, rows);
  }
}
