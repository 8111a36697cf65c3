package io.tealrun.internal.util;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Runs work that must not stop half-way. An interrupt would close the channels that it uses. */
public final class Uninterrupted {
  private Uninterrupted() {}

  /** Does the work on a thread that nobody interrupts. The caller keeps any interrupt it gets. */
  public static <T> T get(Supplier<T> work) {
    try {
      return CompletableFuture.supplyAsync(work, job -> Threads.start("uninterrupted", job)).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  public static void run(Runnable work) {
    get(
        () -> {
          work.run();
          return work;
        });
  }
}
