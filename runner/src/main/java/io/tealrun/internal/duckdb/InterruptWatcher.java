package io.tealrun.internal.duckdb;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Cancels the statements of interrupted threads, which cannot notice while in native code. */
final class InterruptWatcher implements AutoCloseable {
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Thread thread;

  /** Starts watching a live view of the open sessions. */
  InterruptWatcher(Iterable<Session> sessions) {
    thread = new Thread(() -> watch(sessions), "tealrun-interrupt-watcher");
    thread.setDaemon(true);
    thread.start();
  }

  private static void watch(Iterable<Session> sessions) {
    while (!Thread.currentThread().isInterrupted()) {
      sessions.forEach(Session::cancelIfInterrupted);
      LockSupport.parkNanos(PERIOD_NANOS);
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
