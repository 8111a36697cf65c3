package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TaskResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CancellationTest {
  private static final String ENDLESS =
      "SELECT i FROM range(1000000000000000) t(i) WHERE i < 300000 OR hash(i) = 1";
  private static final Task LATER = Task.java("later", task -> Outcome.success());

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aTimeOutCancelsTheQueryAndLeavesNothing() throws IOException {
    lake.append("t", "SELECT 1::BIGINT AS i");
    List<Path> before = lake.contents("t");

    RunResult result =
        lake.run(lake.task("t", Mode.APPEND, ENDLESS).timeout(Duration.ofMillis(500)), LATER);

    assertCancelled(result, "it reached its time-out of 0.5s");
    assertThat(Thread.interrupted()).isFalse();
    assertThat(lake.contents("t")).isEqualTo(before);
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void aTimeOutFailsJavaThatHidesItsInterrupt() {
    JavaTask hiding =
        task -> {
          try {
            new CountDownLatch(1).await();
            return Outcome.failure("not interrupted");
          } catch (InterruptedException hidden) {
            return Outcome.success();
          }
        };
    assertCancelled(
        lake.run(Task.java("waits", hiding).timeout(Duration.ofMillis(10)), LATER),
        "it reached its time-out of 0.01s");
  }

  @Test
  void aTimeOutThatIsNotReachedChangesNothing() {
    assertThat(lake.run(LATER.timeout(ChronoUnit.FOREVER.getDuration()), LATER).succeeded())
        .isTrue();
    assertThatThrownBy(() -> LATER.timeout(Duration.ZERO)).hasMessageContaining("longer than zero");
  }

  @ParameterizedTest
  @CsvSource({"90s,PT90S", "10 m,PT10M", "2H,PT2H", "1h30m,PT90M"})
  void aPipelineFileGivesATimeOut(String text, Duration expected) throws IOException {
    assertThat(withTimeout(text).tasks())
        .containsExactly(
            Task.sql("a", Mode.APPEND).timeout(expected), Task.java("b").timeout(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"90", "0s", "-1s", "soon", "5ms"})
  void aPipelineFileRefusesAnUnclearTimeOut(String text) {
    assertThatThrownBy(() -> withTimeout(text))
        .hasMessageContaining("p.yml:2")
        .hasMessageContaining("as in 90s, 10m or 2h");
  }

  private Pipeline withTimeout(String text) throws IOException {
    String yaml =
        "tasks:\n- {sql: a, mode: append, timeout: T}\n- {java: b, timeout: T}".replace("T", text);
    return PipelineFile.load(Files.writeString(lake.folder().resolve("p.yml"), yaml), Map.of())
        .pipeline();
  }

  @Test
  void closingTheConnectionCancelsItsTaskAndWaitsForTheCleanUp() throws Exception {
    Task endless = lake.task("t", Mode.APPEND, ENDLESS);
    var run = new FutureTask<>(() -> lake.run(endless, LATER));
    new Thread(run).start();
    while (!Files.exists(lake.tableFolder("t")) && !run.isDone()) {
      Thread.onSpinWait();
    }

    lake.con().close();

    assertThat(lake.tableFolder("t")).doesNotExist();
    assertCancelled(run.get(), "the connection was closed");
  }

  @Test
  void anInterruptAtAnyMomentEndsInACommitOrInNothing() throws Exception {
    Task append =
        lake.task("t", Mode.APPEND, "SELECT i, i % 2 AS p FROM range(4) t(i)").partitionBy("p");
    lake.run(append).orThrow();
    long span = lake.run(append).orThrow().time().toNanos();
    int commits = 2;
    var random = new Random(5);
    for (int round = 0; round < Integer.getInteger("tealrun.interrupts", 60); round++) {
      List<Path> before = lake.contents("t");
      var run = new FutureTask<>(() -> lake.run(append));
      var thread = new Thread(run);
      thread.start();
      LockSupport.parkNanos(random.nextLong(span));
      thread.interrupt();
      // The moments keep to where the commit is, on a machine of any speed.
      if (run.get().succeeded()) {
        commits++;
        span -= span / 4;
      } else {
        assertThat(run.get().failure().orElseThrow().error().orElseThrow())
            .isInstanceOf(CancelledException.class)
            .hasMessage("The task was cancelled, because it was interrupted.");
        assertThat(lake.contents("t")).isEqualTo(before);
        span += span / 8;
      }
      assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly(String.valueOf(4 * commits));
    }
    assertThat(commits).isGreaterThan(2);
    assertThat(lake.contents("t"))
        .noneMatch(path -> path.toString().matches(".*(\\.tmp|_staging-.*)"));
  }

  private static void assertCancelled(RunResult result, String why) {
    assertThat(result.tasks())
        .extracting(TaskResult::status)
        .containsExactly(Status.FAILED, Status.NOT_RUN);
    assertThat(result.failure().orElseThrow().error().orElseThrow())
        .isInstanceOf(CancelledException.class)
        .hasMessage("The task was cancelled, because " + why + ".");
  }
}
