package io.tealrun.internal.util;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Runs work that must not stop half-way. An interrupt would close the channels that it uses. */
public final class Uninterrupted {
  private Uninterrupted() {}

  /** Does the work on a thread that nobody interrupts. The caller keeps any interrupt it gets. */
  public static <T> T get(Supplier<T> work) {
    return Threads.join(
        CompletableFuture.supplyAsync(work, job -> Threads.start("uninterrupted", job)));
  }

  public static void run(Runnable work) {
    get(
        () -> {
          work.run();
          return work;
        });
  }
}
