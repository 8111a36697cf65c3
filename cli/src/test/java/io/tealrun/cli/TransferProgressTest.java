package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.RunListener;
import io.tealrun.StatementProgress;
import io.tealrun.Task;
import io.tealrun.Transfer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class TransferProgressTest {
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
  private final PrintStream err = new PrintStream(shown, true, UTF_8);

  private static void download(RunListener listener, long done, long total) {
    for (long megabytes = 0; megabytes <= done; megabytes++) {
      listener.transferred(
          new Transfer(
              Transfer.Direction.DOWNLOAD, "sales", megabytes * 1_000_000, total * 1_000_000));
    }
  }

  @Test
  void aLogGetsFewLines() {
    var progress = new PlainProgress(err);
    progress.transferred(new Transfer(Transfer.Direction.UPLOAD, "small", 10, 10));
    download(progress, 150, 150);
    assertThat(shown.toString(UTF_8).lines())
        .containsExactly(
            "downloading sales: 0.0 of 150.0 MB",
            "downloading sales: 100.0 of 150.0 MB",
            "downloading sales: 150.0 of 150.0 MB");
  }

  @Test
  void aTerminalIsLeftClean() {
    download(new TransferLines(err, true), 3, 3);
    String text = shown.toString(UTF_8);
    assertThat(text).contains("2.0 of 3.0 MB");
    assertThat(text.chars().filter(c -> c == '\n')).hasSize(3);
    assertThat(text.split("\033\\[A", -1)).hasSize(4);
  }

  @Test
  void aRunShowsItsTransferBesideTheTask() {
    try (var progress = new LiveProgress(err)) {
      Task task = Task.sql("load", Mode.APPEND);
      progress.taskStarted(task);
      download(progress, 2, 3);
      progress.message(task, "redraws");
    }
    assertThat(shown.toString(UTF_8)).containsPattern("load .* downloading sales: 2.0 of 3.0 MB");
  }

  private static void runFor(RunListener listener, int seconds, boolean ends) {
    for (int second = 1; second <= seconds; second++) {
      listener.progressed(
          new StatementProgress(
              1,
              Duration.ofSeconds(second),
              OptionalDouble.of(second / 100.0),
              ends && second == seconds));
    }
  }

  @Test
  void aSlowStatementGetsFewLinesInALog() {
    runFor(new PlainProgress(err), 35, /* ends= */ true);
    assertThat(shown.toString(UTF_8).lines())
        .containsExactly("running for 10.0 s  10%", "running for 20.0 s  20%");
  }

  @Test
  void aSlowStatementLeavesATerminalClean() {
    runFor(new TransferLines(err, true), 3, /* ends= */ true);
    assertThat(shown.toString(UTF_8))
        .contains("running for 2.0 s  2%")
        .endsWith(LiveProgress.ERASE_LINE)
        .doesNotContain("\n");
  }

  @Test
  void aRunShowsHowFarItsStatementIs() {
    try (var progress = new LiveProgress(err)) {
      Task task = Task.sql("load", Mode.APPEND);
      progress.taskStarted(task);
      runFor(progress, 50, /* ends= */ false);
      progress.message(task, "redraws");
    }
    assertThat(shown.toString(UTF_8)).containsPattern("load .* 50%");
  }
}
