package io.tealrun.internal.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs steps that mostly wait for storage, many at a time. */
final class Overlapped {
  private static final int THREADS = 16;

  /** What is done to each item. */
  interface Step<T> {
    void run(T item) throws IOException;
  }

  private Overlapped() {}

  /** Returns or fails only when no step is running, so that the caller can clean up. */
  static <T> void forEach(Collection<T> items, Step<T> step) throws IOException {
    if (items.size() == 1) {
      step.run(items.iterator().next());
      return;
    }
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    var failed = new AtomicBoolean();
    try {
      CompletableFuture.allOf(
              items.stream()
                  .map(item -> CompletableFuture.runAsync(() -> run(step, item, failed), pool))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException failure) {
        throw new IOException(failure.getMessage(), e);
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    } finally {
      pool.shutdown();
    }
  }

  private static <T> void run(Step<T> step, T item, AtomicBoolean failed) {
    try {
      if (!failed.get()) {
        step.run(item);
      }
    } catch (IOException e) {
      failed.set(true);
      throw new UncheckedIOException(e);
    }
  }
}
