package io.tealrun.internal.run;

import io.tealrun.internal.write.Author;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The steps that one connection is running, which closing it cancels. Threads may share it. */
final class RunningSteps {
  private static final String CLOSED = "the connection was closed";

  /** Java that ignores its interrupt must not keep the connection from closing. */
  private static final long PATIENCE_SECONDS = 30;

  private record Running(Thread thread, Consumer<String> cancel, CompletableFuture<Boolean> end) {}

  private final Set<Running> running = ConcurrentHashMap.newKeySet();
  private final String connection = UUID.randomUUID().toString();
  private volatile boolean closed;

  /** Tells this connection from any other. */
  String connection() {
    return connection;
  }

  Step.Ending run(Step step, UnaryOperator<Author> tracked) {
    var cancellation = new Cancellation();
    return during(
        cancellation::cancel,
        () -> {
          if (closed) {
            cancellation.cancel(CLOSED);
          }
          return cancellation.run(step, tracked);
        });
  }

  /**
   * Has closing wait for work that goes on after its steps, to publish or discard what they wrote.
   */
  <T> T keepingOpen(Supplier<T> work) {
    return during(reason -> {}, work);
  }

  private <T> T during(Consumer<String> cancel, Supplier<T> work) {
    var entry = new Running(Thread.currentThread(), cancel, new CompletableFuture<>());
    running.add(entry);
    try {
      return work.get();
    } finally {
      running.remove(entry);
      entry.end().complete(true);
    }
  }

  /**
   * Cancels the steps and waits while they clean up or finish a commit. Later ones fail at once.
   */
  void close() {
    closed = true;
    running.forEach(step -> step.cancel().accept(CLOSED));
    CompletableFuture.allOf(
            running.stream()
                .filter(step -> !step.thread().equals(Thread.currentThread()))
                .map(Running::end)
                .toArray(CompletableFuture<?>[]::new))
        .thenApply(ended -> true)
        .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
        .join();
  }
}
