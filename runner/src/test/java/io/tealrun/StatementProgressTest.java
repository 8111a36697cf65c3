package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StatementProgressTest {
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

    assertThatThrownBy(
            () -> con.sql("SELECT max(md5(range::VARCHAR)) FROM range(2000000000)").maps())
        .isInstanceOf(CancelledException.class);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(reports).extracting(StatementProgress::ended).containsExactly(false, false, true);
    assertThat(reports).extracting(StatementProgress::id).containsOnly(reports.get(0).id());
    assertThat(reports.get(1).fraction().orElseThrow()).isBetween(0.0, 0.9);
  }
}
