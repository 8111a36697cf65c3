package io.tealrun.internal.duckdb;

import io.tealrun.CancelledException;
import io.tealrun.StatementProgress;
import io.tealrun.internal.util.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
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
  private static final Duration WAIT_FOR_LISTENER = Duration.ofSeconds(1);
  private static final AtomicLong IDS = new AtomicLong();

  private final DuckDBConnection connection;
  private final Consumer<StatementProgress> listener;
  private volatile boolean closed;
  private volatile boolean cancelled;
  private volatile @Nullable Thread caller;
  private volatile long enteredAt;

  /** The latest report on the current call. */
  private @Nullable StatementProgress reported;

  /** Done once the listener has heard every report so far. */
  private CompletableFuture<Void> heard = CompletableFuture.allOf();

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

  private void leave() {
    CompletableFuture<Void> last;
    synchronized (this) {
      caller = null;
      if (reported == null) {
        return;
      }
      tell(new StatementProgress(reported.id(), elapsed(), reported.fraction(), true));
      reported = null;
      last = heard.copy();
    }
    // The end should be heard before the result is used, but the listener may wait for this thread.
    last.completeOnTimeout(null, WAIT_FOR_LISTENER.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  /** On a thread of its own, so that a listener can neither hold up nor deadlock a cancellation. */
  private void tell(StatementProgress progress) {
    heard =
        heard
            .thenRunAsync(() -> listener.accept(progress), job -> Threads.start("progress", job))
            .exceptionally(
                failure -> {
                  LOG.warn("The listener failed", failure);
                  return null;
                });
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
    if (elapsed.compareTo(due) >= 0 && heard.isDone()) {
      long id = reported == null ? IDS.incrementAndGet() : reported.id();
      reported = new StatementProgress(id, elapsed, fraction(), false);
      tell(reported);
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

  /** Refuses further calls, ends the running one, and tells whether this was the first time. */
  boolean close() {
    synchronized (this) {
      if (closed) {
        return false;
      }
      closed = true;
    }
    // Another thread may be reading native memory that closing the connection frees.
    while (caller != null) {
      cancelled = true;
      Driver.interrupt(connection);
      LockSupport.parkNanos(1_000_000);
    }
    return true;
  }

  interface Call<T> {
    T run() throws SQLException;
  }
}
