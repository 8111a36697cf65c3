package io.tealrun.internal.source;

import io.tealrun.TealrunException;
import io.tealrun.internal.duckdb.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/** Cancels a database's statement for a stopped task, whose thread may be deaf in a socket read. */
final class JdbcCanceller {
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int TRIES_BEFORE_ABORT = 40;

  private final Thread caller = Thread.currentThread();
  private final Session session;
  private volatile boolean finished;

  JdbcCanceller(Session session) {
    this.session = session;
  }

  void watch(Connection connection, Statement statement) {
    var thread =
        new Thread(
            () -> {
              int tries = 0;
              while (!finished) {
                if (stopped()) {
                  cancel(connection, statement, ++tries);
                }
                LockSupport.parkNanos(PERIOD_NANOS);
              }
            },
            "tealrun-jdbc-canceller");
    thread.setDaemon(true);
    thread.start();
  }

  void check() {
    if (stopped()) {
      throw new TealrunException("The database query was cancelled.");
    }
  }

  void finish() {
    finished = true;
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
