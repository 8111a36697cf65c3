package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.Rows;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Rows that move on through {@code advance}, so that their session knows who waits for them. */
record WatchedRows(Rows rows, BooleanSupplier advance) implements Rows {
  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public boolean next() {
    return advance.getAsBoolean();
  }

  @Override
  public @Nullable Object get(int column) {
    return rows.get(column);
  }

  @Override
  public void close() {
    rows.close();
  }
}
