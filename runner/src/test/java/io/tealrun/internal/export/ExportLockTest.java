package io.tealrun.internal.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.tealrun.internal.storage.LocalLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportLockTest {
  private static final Duration SHORT_LEASE = Duration.ofMillis(300);

  @TempDir Path folder;

  private ExportLock acquire(Duration lease) throws IOException {
    return ExportLock.acquire(number -> new LocalLocation(folder.resolve(number + ".lock")), lease);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a process that died", ""})
  void aDeadHoldersLockPassesOnAfterALease(String content) throws IOException {
    Files.writeString(folder.resolve("0.lock"), content);
    long start = System.nanoTime();

    try (ExportLock lock = acquire(SHORT_LEASE)) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(SHORT_LEASE);
      lock.checkHeld();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aHolderThatHasBeenTakenForDeadFailsAndLeavesTheLockAlone() throws IOException {
    try (ExportLock stalled = acquire(Duration.ofDays(1))) {
      Files.writeString(folder.resolve("1.lock"), "its successor");

      assertThatThrownBy(stalled::checkHeld).hasMessageContaining("Another export");
    }
    assertThat(folder.resolve("0.lock")).exists();
  }

  @Test
  void aHolderKeepsRewritingItsFile() throws IOException {
    try (ExportLock lock = acquire(SHORT_LEASE)) {
      String first = Files.readString(folder.resolve("0.lock"));

      assertTimeoutPreemptively(
          Duration.ofSeconds(30),
          () -> {
            while (Files.readString(folder.resolve("0.lock")).equals(first)) {
              Thread.onSpinWait();
            }
          });
      lock.checkHeld();
    }
  }
}
