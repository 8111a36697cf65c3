package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A power cut must not leave a commit that names a file which never reached the disk. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows cannot sync a folder")
class DurabilityTest {
  private static final String MERGE = "merge";
  private static final String AT_END = "at_end";

  @RegisterExtension final TestLake lake = new TestLake();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false | INSERT INTO t SELECT range, range % 3, 'new' FROM range(100, 110)",
        "false | UPDATE t SET label = 'new' WHERE id < 4",
        "true  | UPDATE t SET label = 'new' WHERE id < 4",
        "true  | DELETE FROM t WHERE id = 1",
        "false | OPTIMIZE t",
        "false | " + MERGE,
        "true  | " + MERGE,
        "false | " + AT_END,
      })
  void syncsEachNewFileAndItsFolderBeforeTheLog(boolean vectors, String change) throws IOException {
    lake.con()
        .sql("SELECT range AS id, range % 2 AS part, 'old' AS label FROM range(50)")
        .write()
        .mode(Mode.OVERWRITE)
        .partitionBy("part")
        .saveAsTable("t");
    lake.append("t", "SELECT range AS id, range % 2 AS part, 'old' AS label FROM range(50, 100)");
    lake.con()
        .sql(
            "ALTER TABLE t SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true', 'delta.enableDeletionVectors' = '%s')"
                .formatted(vectors));
    List<Path> before = dataFiles();

    List<Path> synced = syncedBeforeTheLog(() -> make(change));

    List<Path> added = dataFiles().stream().filter(file -> !before.contains(file)).toList();
    assertThat(added).isNotEmpty();
    assertThat(synced.stream().filter(path -> !Files.isDirectory(path)))
        .containsExactlyInAnyOrderElementsOf(added);
    assertThat(synced).containsAll(added.stream().map(Path::getParent).toList());
  }

  private void make(String change) {
    if (change.equals(MERGE)) {
      lake.con()
          .sql("SELECT range AS id, range % 2 AS part, 'new' AS label FROM range(4)")
          .write()
          .mode(Mode.MERGE)
          .key("id")
          .saveAsTable("t");
    } else if (change.equals(AT_END)) {
      Task append = Task.sql("t", Mode.APPEND).query("SELECT 100 AS id, 5 AS part, 'new' AS label");
      lake.con().run(Pipeline.of(List.of(append)).publish(Publish.AT_END)).orThrow();
    } else {
      lake.con().sql(change);
    }
  }

  private List<Path> dataFiles() throws IOException {
    try (Stream<Path> tree = Files.walk(lake.tableFolder("t").toRealPath())) {
      return tree.filter(file -> Files.isRegularFile(file) && !isInLog(file)).toList();
    }
  }

  private List<Path> syncedBeforeTheLog(Runnable write) throws IOException {
    Path events = lake.folder().resolve("syncs.jfr");
    try (var recording = new Recording()) {
      recording.enable("jdk.FileForce").withThreshold(Duration.ZERO);
      recording.start();
      write.run();
      recording.stop();
      recording.dump(events);
    }
    Path table = lake.tableFolder("t").toRealPath();
    List<Path> synced =
        RecordingFile.readAllEvents(events).stream()
            .sorted(Comparator.comparing(RecordedEvent::getEndTime))
            .map(event -> Path.of(event.getString("path")))
            .filter(path -> path.startsWith(table))
            .toList();
    assertThat(synced).anyMatch(DurabilityTest::isInLog);
    return synced.stream().takeWhile(path -> !isInLog(path)).toList();
  }

  private static boolean isInLog(Path path) {
    return path.toString().contains("_delta_log");
  }
}
