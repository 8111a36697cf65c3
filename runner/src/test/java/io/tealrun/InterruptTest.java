package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InterruptTest {
  private static final String ENDLESS = "range(1000000000000000) t(i)";

  @TempDir Path folder;

  @Test
  void stopsAQueryThatHasGivenNoRowYet() {
    assertCancelled("execute", con -> con.sql("SELECT sum(hash(i)) FROM " + ENDLESS).maps());
  }

  @Test
  void stopsAStatement() {
    assertCancelled(
        "execute", con -> con.sql("CREATE TEMP TABLE t AS SELECT sum(hash(i)) FROM " + ENDLESS));
  }

  @Test
  void stopsAStreamThatWaitsForItsNextRow() {
    assertCancelled(
        "fetch",
        con -> {
          try (Stream<Long> rows =
              con.sql("FROM " + ENDLESS + " WHERE i < 5000000 OR hash(i) = 1").stream(Long.class)) {
            rows.forEach(row -> {});
          }
        });
  }

  @Test
  void stopsTheCountOfAResultThatIsShown() {
    assertCancelled("execute", con -> con.sql("FROM " + ENDLESS).toTable(1));
  }

  @Test
  void aStreamDoesNotSeemToEnd() {
    try (Tealrun con = Tealrun.connect(folder, "shop", "dbo");
        Rows rows = con.sql("FROM range(10)").rows()) {
      assertThat(rows.next()).isTrue();
      Thread.currentThread().interrupt();
      assertThatThrownBy(rows::next)
          .isInstanceOf(CancelledException.class)
          .hasMessageContaining("cancelled");
      assertThat(Thread.interrupted()).isTrue();
      assertThatThrownBy(rows::next)
          .isInstanceOf(CancelledException.class)
          .hasMessageContaining("cancelled");
    }
  }

  /** Interrupts the work once it has stayed in one of the driver's native calls. */
  private void assertCancelled(String nativeCall, Consumer<Tealrun> work) {
    try (Tealrun con = Tealrun.connect(folder, "shop", "dbo")) {
      Thread caller = Thread.currentThread();
      var interrupter =
          CompletableFuture.runAsync(
              () -> {
                for (int sightings = 0; sightings < 200 && caller.isAlive(); ) {
                  StackTraceElement[] stack = caller.getStackTrace();
                  sightings =
                      stack.length > 0 && stack[0].getMethodName().contains(nativeCall)
                          ? sightings + 1
                          : 0;
                }
                caller.interrupt();
              });

      assertThatThrownBy(() -> work.accept(con))
          .isInstanceOf(CancelledException.class)
          .hasMessageContaining("cancelled");

      assertThat(Thread.interrupted()).isTrue();
      interrupter.join();
      assertThat(con.sql("SELECT 1").value(int.class)).isEqualTo(1);
    }
  }
}
