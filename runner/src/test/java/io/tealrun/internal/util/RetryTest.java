package io.tealrun.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.CancelledException;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RetryTest {
  private static final Retry THRICE = new Retry(3, Duration.ofMillis(1), Duration.ofSeconds(1));

  private final IOException failure = new IOException("busy");
  private int attempts;

  private String failWith(RuntimeException thrown) {
    attempts++;
    throw thrown;
  }

  @Test
  void givesTheLastFailureWhenNoAttemptIsLeft() {
    assertThatThrownBy(() -> THRICE.call(() -> failWith(Retry.after(failure)))).isSameAs(failure);
    assertThat(attempts).isEqualTo(3);
  }

  @Test
  void goesOnWithoutLimitUntilAnAttemptSucceeds() throws IOException {
    var retry = new Retry(Retry.UNLIMITED, Duration.ofMillis(1), Duration.ofMillis(2), 1);

    assertThat(retry.call(() -> attempts < 20 ? failWith(Retry.after(failure)) : "done"))
        .isEqualTo("done");
  }

  @Test
  void anyOtherFailureEndsTheWork() {
    var fatal = new IllegalStateException();

    assertThatThrownBy(
            () -> THRICE.call(() -> failWith(attempts == 0 ? Retry.after(failure) : fatal)))
        .isSameAs(fatal);
    assertThat(attempts).isEqualTo(2);
  }

  @Test
  void doesNotWaitLongerThanItsLongestPause() {
    RuntimeException tomorrow = Retry.after(failure, Duration.ofDays(1));

    assertThatThrownBy(() -> THRICE.call(() -> failWith(tomorrow))).isSameAs(failure);
    assertThat(attempts).isEqualTo(1);
  }

  @Test
  void anInterruptCancelsAndStaysSet() {
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> THRICE.get(() -> failWith(Retry.after(failure)), "Stopped."))
        .isInstanceOf(CancelledException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(attempts).isEqualTo(1);
  }
}
