package io.tealrun.internal.util;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** Runs steps that mostly wait, on a disk or a server, at the same time. */
public final class Parallel {
  private static final int THREADS = 16;

  private Parallel() {}

  /**
   * Returns only when no step is running any more. After a failure or an interrupt none is started.
   */
  public static <T> void forEach(Collection<T> items, IOConsumer<T> step) throws IOException {
    forEach(items, THREADS, step);
  }

  /** As {@link #forEach(Collection, IOConsumer)}, on at most this many threads. */
  public static <T> void forEach(Collection<T> items, int threads, IOConsumer<T> step)
      throws IOException {
    if (items.size() <= 1) {
      for (T item : items) {
        step.accept(item);
      }
      return;
    }
    Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
    var failure = new AtomicReference<@Nullable Throwable>();
    List<Thread> workers =
        IntStream.range(0, Math.min(threads, items.size()))
            .mapToObj(unused -> Threads.start("io", () -> drain(waiting, step, failure)))
            .toList();

    join(workers, failure);
    Throwable first = failure.get();
    if (first instanceof IOException io) {
      throw io;
    } else if (first instanceof Error error) {
      throw error;
    } else if (first != null) {
      throw (RuntimeException) first;
    }
  }

  /** As {@link #forEach(Collection, int, IOConsumer)}, giving the steps' results in their order. */
  public static <T, R> List<R> map(List<T> items, int threads, IOFunction<T, R> step)
      throws IOException {
    Map<Integer, R> results = new ConcurrentSkipListMap<>();
    forEach(
        IntStream.range(0, items.size()).boxed().toList(),
        threads,
        index -> results.put(index, step.apply(items.get(index))));
    return List.copyOf(results.values());
  }

  private static <T> void drain(
      Queue<T> waiting, IOConsumer<T> step, AtomicReference<@Nullable Throwable> failure) {
    try {
      for (T item = waiting.poll(); item != null && failure.get() == null; item = waiting.poll()) {
        step.accept(item);
      }
    } catch (IOException | RuntimeException | Error e) {
      failure.compareAndSet(null, e);
    }
  }

  private static void join(List<Thread> workers, AtomicReference<@Nullable Throwable> failure) {
    boolean interrupted = false;
    for (Thread worker : workers) {
      while (worker.isAlive()) {
        try {
          worker.join();
        } catch (InterruptedException e) {
          interrupted = true;
          failure.compareAndSet(null, new InterruptedIOException("the thread was interrupted"));
          workers.forEach(Thread::interrupt);
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
