package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SignalTest {
  @TempDir Path folder;
  @TempDir Path temporary;
  private final List<Process> children = new CopyOnWriteArrayList<>();

  @AfterEach
  void endChildren() {
    children.forEach(child -> child.destroyForcibly().onExit().join());
  }

  @ParameterizedTest
  @CsvSource({"INT,Ctrl-C,130", "TERM,SIGTERM,143"})
  void aSignalCancelsTheRunAndCleansUp(String signal, String label, int status) throws Exception {
    Process child = startWriting("t");

    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + child.pid()).start().waitFor())
        .isZero();

    assertThat(child.waitFor()).isEqualTo(status);
    assertThat(folder.resolve("t.log"))
        .content()
        .contains("Stopping on " + label, "because it was interrupted", "not run");
    assertThat(table("t")).doesNotExist();
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aLaterRunClearsTheScratchOfAKilledProcessButNotOfALiveOne() throws Exception {
    Process first = startWriting("first");
    List<Path> ofFirst = scratchFolders();
    Process second = startWriting("second");
    assertThat(scratchFolders()).hasSize(2).containsAll(ofFirst);
    first.destroyForcibly().waitFor();
    second.destroy();
    second.waitFor();
    assertThat(scratchFolders()).isEqualTo(ofFirst);

    startWriting("third");

    assertThat(scratchFolders()).hasSize(1).doesNotContainAnyElementsOf(ofFirst);
  }

  private List<Path> scratchFolders() throws IOException {
    try (Stream<Path> entries = Files.list(temporary)) {
      return entries.filter(Files::isDirectory).toList();
    }
  }

  private Path table(String name) {
    return folder.resolve("shop.Lakehouse/Tables/dbo/" + name);
  }

  /** Returns once the child is in a write that never ends. */
  private Process startWriting(String name) throws IOException {
    Files.writeString(
        folder.resolve(name + ".sql"),
        "SELECT i FROM range(1000000000000000) t(i) WHERE hash(i) = 1");
    String task = "{sql: " + name + ", mode: append}";
    Path pipeline =
        Files.writeString(
            folder.resolve(name + ".yml"),
            "{workspace: ., lakehouse: shop, tasks: [" + task + ", " + task + "]}");
    Path log = folder.resolve(name + ".log");
    // A build in the background passes on that Ctrl-C is ignored.
    Process child =
        new ProcessBuilder(
                "perl",
                "-e",
                "$SIG{INT} = 'DEFAULT'; exec @ARGV",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                pipeline.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    children.add(child);
    while (child.isAlive() && !Files.exists(table(name))) {
      LockSupport.parkNanos(10_000_000);
    }
    assertThat(child.isAlive()).as(Files.readString(log)).isTrue();
    return child;
  }
}
