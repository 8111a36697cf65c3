package io.tealrun.internal.jdbc;

import io.tealrun.CancelledException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One execution of a JDBC statement, which another thread or a time-out may cancel. */
final class Execution {
  private final Thread runner = Thread.currentThread();
  private boolean cancelled;
  private boolean ended;

  /**
   * The work is stopped by an interrupt, which is not left on the thread. A commit that has begun
   * finishes.
   */
  <T> T run(int timeoutSeconds, SqlExceptions.Work<T> work) throws SQLException {
    var timer = new CompletableFuture<Boolean>();
    if (timeoutSeconds > 0) {
      var unused =
          timer.completeOnTimeout(true, timeoutSeconds, TimeUnit.SECONDS).thenRun(this::cancel);
    }
    try {
      return work.run();
    } catch (CancelledException e) {
      throw timer.isDone()
          ? new SQLTimeoutException(
              "The statement reached its time-out of " + timeoutSeconds + " s.", "57014", e)
          : SqlExceptions.of(e);
    } finally {
      timer.cancel(false);
      end();
    }
  }

  synchronized void cancel() {
    if (!ended && !runner.isInterrupted()) {
      cancelled = true;
      runner.interrupt();
    }
  }

  private synchronized void end() {
    ended = true;
    if (cancelled) {
      Thread.interrupted();
    }
  }
}
