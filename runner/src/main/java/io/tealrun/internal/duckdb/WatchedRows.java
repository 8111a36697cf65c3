package io.tealrun.internal.duckdb;

import io.tealrun.Column;
import io.tealrun.Rows;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A streamed result that owns its {@link Session}. Each row is fetched through the session, so that
 * the fetch can be cancelled. The session is closed after the last row, or when the rows become
 * unreachable without having been closed.
 */
final class WatchedRows implements Rows {
  private static final Cleaner CLEANER = Cleaner.create();

  private final Rows rows;
  private final BooleanSupplier advance;
  private final Cleaner.Cleanable session;
  private boolean exhausted;

  WatchedRows(Rows rows, BooleanSupplier advance, Runnable endSession) {
    this.rows = rows;
    this.advance = advance;
    this.session = CLEANER.register(this, endSession);
  }

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public boolean next() {
    try {
      if (!exhausted && !advance.getAsBoolean()) {
        exhausted = true;
        session.clean();
      }
      return !exhausted;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public @Nullable Object get(int column) {
    try {
      return rows.get(column);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public void close() {
    exhausted = false; // So that reading on is the error that it is for any closed rows.
    try {
      rows.close();
    } finally {
      session.clean();
    }
  }
}
