package io.tealrun.internal.duckdb;

import io.tealrun.internal.util.Threads;
import java.time.Duration;

/** Cancels the statements of interrupted threads, which cannot notice while in native code. */
final class InterruptWatcher implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofMillis(50);

  private final Thread thread;

  /** Starts watching a live view of the open sessions. */
  InterruptWatcher(Iterable<Session> sessions) {
    thread =
        Threads.poll(
            "interrupt-watcher", PERIOD, () -> sessions.forEach(Session::cancelIfInterrupted));
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
