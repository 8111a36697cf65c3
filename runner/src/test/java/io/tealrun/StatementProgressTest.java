package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

class StatementProgressTest {
  private static final String SLOW = "SELECT max(md5(range::VARCHAR)) FROM range(2000000000)";

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aSlowStatementIsReportedUntilItEnds() {
    Thread caller = Thread.currentThread();
    List<StatementProgress> reports = new CopyOnWriteArrayList<>();
    Tealrun con =
        lake.connect(
            builder ->
                builder.listener(
                    new RunListener() {
                      @Override
                      public void progressed(StatementProgress statement) {
                        reports.add(statement);
                        if (reports.size() == 2) {
                          caller.interrupt();
                        }
                      }
                    }));

    assertThatThrownBy(() -> con.sql(SLOW).maps()).isInstanceOf(CancelledException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(reports).extracting(StatementProgress::ended).containsExactly(false, false, true);
    assertThat(reports).extracting(StatementProgress::id).containsOnly(reports.get(0).id());
    assertThat(reports.get(1).fraction().orElseThrow()).isBetween(0.0, 0.9);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aListenerCanCloseTheConnection() {
    var con = new CompletableFuture<Tealrun>();
    var closed = new CompletableFuture<Boolean>();
    con.complete(
        connect(
            () -> {
              con.join().close();
              closed.complete(true);
            }));

    assertThatThrownBy(() -> con.join().sql(SLOW).maps()).isInstanceOf(CancelledException.class);
    closed.join();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aStuckListenerDoesNotHoldUpAnInterrupt() {
    Thread caller = Thread.currentThread();
    var over = new CompletableFuture<Boolean>();
    Tealrun con =
        connect(
            () -> {
              caller.interrupt();
              over.join();
            });

    assertThatThrownBy(() -> con.sql(SLOW).maps()).isInstanceOf(CancelledException.class);
    over.complete(true);
    assertThat(Thread.interrupted()).isTrue();
  }

  private Tealrun connect(Runnable onProgress) {
    return lake.connect(
        builder ->
            builder.listener(
                new RunListener() {
                  @Override
                  public void progressed(StatementProgress statement) {
                    onProgress.run();
                  }
                }));
  }
}
