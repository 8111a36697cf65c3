package io.tealrun.internal.util;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts every thread of tealrun's. None is kept for later work, so each has the context class
 * loader of the code that it works for, and an idle connection holds no workers.
 */
public final class Threads {
  private Threads() {}

  /** Starts a job that the caller will wait for. */
  public static Thread start(String name, Runnable job) {
    var thread = new Thread(job, "tealrun-" + name);
    thread.start();
    return thread;
  }

  /** Repeats a check on a daemon thread, until that thread is interrupted. */
  public static Thread poll(String name, Duration period, Runnable check) {
    Runnable loop =
        () -> {
          while (!Thread.currentThread().isInterrupted()) {
            check.run();
            LockSupport.parkNanos(period.toNanos());
          }
        };
    var thread = new Thread(loop, "tealrun-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Waits through any interrupt, and throws what the work threw. */
  public static <T> T join(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
