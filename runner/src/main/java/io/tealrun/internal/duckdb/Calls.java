package io.tealrun.internal.duckdb;

import io.tealrun.CancelledException;
import io.tealrun.StatementProgress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One session's calls into DuckDB, as other threads see them. Those can cancel a call, and ask how
 * far it is. A thread in native code cannot notice that it has been interrupted, so the database
 * has another {@linkplain #watch watch} for that.
 */
final class Calls {
  private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

  static final String CANCELLED = "The query was cancelled.";

  private static final Duration FIRST_REPORT = Duration.ofSeconds(1);
  private static final Duration BETWEEN_REPORTS = Duration.ofMillis(250);
  private static final AtomicLong IDS = new AtomicLong();

  private final DuckDBConnection connection;
  private final Consumer<StatementProgress> listener;
  private volatile boolean closed;
  private volatile boolean cancelled;
  private volatile @Nullable Thread caller;
  private volatile long enteredAt;

  /** The latest report on the current call. */
  private @Nullable StatementProgress reported;

  Calls(DuckDBConnection connection, Consumer<StatementProgress> listener) {
    this.connection = connection;
    this.listener = listener;
  }

  <T> T run(Call<T> call) {
    enteredAt = System.nanoTime();
    caller = Thread.currentThread();
    try {
      if (Thread.currentThread().isInterrupted()) {
        cancel();
      }
      if (cancelled || closed) {
        throw new SQLException(cancelled ? CANCELLED : "Connection was closed");
      }
      return call.run();
    } catch (SQLException e) {
      throw cancelled ? new CancelledException(CANCELLED, e) : new DuckException(e);
    } finally {
      leave();
    }
  }

  private synchronized void leave() {
    caller = null;
    if (reported != null) {
      listener.accept(new StatementProgress(reported.id(), elapsed(), reported.fraction(), true));
      reported = null;
    }
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Whether the session's thread is to stop. */
  boolean shouldStop() {
    return cancelled || Thread.currentThread().isInterrupted();
  }

  boolean isIdle() {
    return !cancelled && caller == null;
  }

  /** Stops the running call and refuses further ones. */
  synchronized void cancel() {
    cancelled = true;
    if (!closed) {
      Driver.interrupt(connection);
    }
  }

  /** Repeats the signal, because DuckDB forgets one that comes just before a statement starts. */
  void awaitCancelled() {
    while (caller != null) {
      cancel();
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Cancels a call whose thread has been interrupted, and reports on a slow one. */
  synchronized void watch() {
    Thread waiting = caller;
    if (waiting == null || closed) {
      return;
    } else if (cancelled || waiting.isInterrupted()) {
      cancel();
      return;
    }
    Duration elapsed = elapsed();
    Duration due = reported == null ? FIRST_REPORT : reported.elapsed().plus(BETWEEN_REPORTS);
    if (elapsed.compareTo(due) >= 0) {
      long id = reported == null ? IDS.incrementAndGet() : reported.id();
      reported = new StatementProgress(id, elapsed, fraction(), false);
      listener.accept(reported);
    }
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - enteredAt);
  }

  private OptionalDouble fraction() {
    try (java.sql.Statement statement = connection.createStatement()) {
      double percent =
          statement.unwrap(DuckDBPreparedStatement.class).getQueryProgress().getPercentage();
      return percent > 0 ? OptionalDouble.of(Math.min(1, percent / 100)) : OptionalDouble.empty();
    } catch (SQLException e) {
      LOG.debug("DuckDB does not tell how far a statement is", e);
      return OptionalDouble.empty();
    }
  }

  /** Refuses further calls, and tells whether this was the first time. */
  synchronized boolean close() {
    boolean first = !closed;
    closed = true;
    return first;
  }

  interface Call<T> {
    T run() throws SQLException;
  }
}
