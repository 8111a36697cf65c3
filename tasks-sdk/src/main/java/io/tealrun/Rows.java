package io.tealrun;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open cursor over a result. The caller closes it, and threads may not share it. */
public interface Rows extends AutoCloseable {
  List<Column> columns();

  /** Moves to the next row, and tells whether there is one. */
  boolean next();

  /**
   * A value of the current row, counting columns from 0: {@code java.time} types for dates and
   * times, {@code List} for lists, {@code Map} for structs and maps, {@code byte[]} for blobs.
   */
  @Nullable Object get(int column);

  @Override
  void close();
}
