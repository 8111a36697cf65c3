package io.tealrun.ai;

import static io.tealrun.internal.util.Counts.count;
import static java.util.Objects.requireNonNullElse;

import io.tealrun.CancelledException;
import io.tealrun.TealrunException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Admits the requests of one run of a task, for all its workers: none while the service has asked
 * for a pause, none beyond the budget, and none once the task has failed.
 */
final class Throttle {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);
  private static final Duration FIRST_BACKOFF = Duration.ofSeconds(1);
  private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);

  /** How long the service may keep the task waiting without taking any request. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final int budget;
  private final Duration spacing;
  private final long start = System.nanoTime();

  private int sent;
  private Duration nextTurn = Duration.ZERO;
  private Duration pausedUntil = Duration.ZERO;
  private Duration backoff = FIRST_BACKOFF;
  private @Nullable Duration pausedSince;
  private @Nullable TealrunException failure;

  Throttle(Limits limits) {
    this.budget = limits.maxRequests();
    this.spacing =
        limits.requestsPerMinute().isPresent()
            ? Duration.ofMinutes(1).dividedBy(limits.requestsPerMinute().getAsInt())
            : Duration.ZERO;
  }

  /** Waits until a request may be sent, and counts it. Throws the task's failure, if it has one. */
  synchronized void admit() {
    while (failure == null && sent < budget) {
      Duration now = now();
      Duration wait = max(nextTurn, pausedUntil).minus(now);
      if (wait.isNegative() || wait.isZero()) {
        nextTurn = now.plus(spacing);
        sent++;
        return;
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, wait.toNanos());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancelledException(ChatClient.CANCELLED, e);
      }
    }
    throw fail(
        new TealrunException(
            "It has sent the %s that max_requests allows, counting those that it had to repeat. Run it again to go on from there, or raise max_requests."
                .formatted(count(budget, "request"))));
  }

  /** Holds back every worker for as long as the service asks, or else for longer each time. */
  synchronized void pause(Optional<Duration> asked) {
    Duration now = now();
    if (asked.isEmpty() && now.compareTo(pausedUntil) < 0) {
      return; // The request was under way when this pause began.
    }
    Duration pause = max(asked.orElse(backoff), SHORTEST_PAUSE);
    backoff = Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
    pausedSince = requireNonNullElse(pausedSince, now);
    if (pause.compareTo(PATIENCE.minus(now.minus(pausedSince))) > 0) {
      throw fail(
          new TealrunException(
              "The service's rate limit would keep it waiting for over %s minutes. Run it again later."
                  .formatted(PATIENCE.toMinutes())));
    }
    pausedUntil = max(pausedUntil, now.plus(pause));
  }

  /** Notes that the service has taken a request. */
  synchronized void accepted() {
    pausedSince = null;
    backoff = FIRST_BACKOFF;
  }

  /** Admits no more requests, and returns the first failure that was given as the reason. */
  synchronized TealrunException fail(TealrunException reason) {
    failure = requireNonNullElse(failure, reason);
    notifyAll();
    return failure;
  }

  synchronized Optional<TealrunException> failure() {
    return Optional.ofNullable(failure);
  }

  synchronized int sent() {
    return sent;
  }

  synchronized int remaining() {
    return budget - sent;
  }

  synchronized boolean isPaused() {
    return now().compareTo(pausedUntil) < 0;
  }

  private Duration now() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private static Duration max(Duration one, Duration other) {
    return one.compareTo(other) >= 0 ? one : other;
  }
}
