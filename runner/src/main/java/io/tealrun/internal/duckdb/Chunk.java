package io.tealrun.internal.duckdb;

import org.jspecify.annotations.Nullable;

/** Some consecutive rows of a result, held in the heap. */
final class Chunk implements Cursor {
  private final FlatVector[] vectors;
  private final int rows;
  private int row = -1;

  Chunk(FlatVector[] vectors, int rows) {
    this.vectors = vectors;
    this.rows = rows;
  }

  @Override
  public boolean next() {
    if (row + 1 >= rows) {
      return false;
    }
    row++;
    return true;
  }

  /** Gives up all its rows to another, which is before the first. */
  Chunk handOver() {
    row = rows;
    return new Chunk(vectors, rows);
  }

  @Override
  public @Nullable Object get(int column) {
    return vectors[column].get(row);
  }

  Utf8Value.Kind read(int column, Utf8Value into) {
    return vectors[column].read(row, into);
  }

  @Override
  public void close() {}
}
