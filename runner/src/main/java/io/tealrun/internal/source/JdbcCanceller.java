package io.tealrun.internal.source;

import io.tealrun.CancelledException;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.util.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Cancels a database's statement when its task is stopped, since a socket read ignores interrupts.
 */
final class JdbcCanceller {
  private static final Duration PERIOD = Duration.ofMillis(50);
  private static final int TRIES_BEFORE_ABORT = 40;

  private final Thread caller = Thread.currentThread();
  private final Session session;
  private @Nullable Thread watcher;

  JdbcCanceller(Session session) {
    this.session = session;
  }

  void watch(Connection connection, Statement statement) {
    var tries = new AtomicInteger();
    watcher =
        Threads.poll(
            "jdbc-canceller",
            PERIOD,
            () -> {
              if (stopped()) {
                cancel(connection, statement, tries.incrementAndGet());
              }
            });
  }

  void check() {
    if (stopped()) {
      throw new CancelledException("The database query was cancelled.");
    }
  }

  void finish() {
    if (watcher != null) {
      watcher.interrupt();
    }
  }

  private boolean stopped() {
    return caller.isInterrupted() || session.isCancelled();
  }

  private static void cancel(Connection connection, Statement statement, int tries) {
    try {
      if (tries > TRIES_BEFORE_ABORT) {
        connection.abort(Runnable::run);
      } else if (connection.getClass().getName().startsWith("org.postgresql.")) {
        // Its Statement.cancel does nothing while a later batch of rows is being fetched.
        connection.getClass().getMethod("cancelQuery").invoke(connection);
      } else {
        statement.cancel();
      }
    } catch (SQLException | ReflectiveOperationException e) {
      LoggerFactory.getLogger(JdbcCanceller.class)
          .debug("Cannot cancel a database query: {}", e.getClass());
    }
  }
}
