package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A table goes on knowing its loaded files while Spark maintains it. */
@Tag("interop")
class SparkNewFilesTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  private long load() {
    SqlTask task =
        Task.sql("t", Mode.APPEND)
            .query("FROM read_csv($new_files)")
            .newFiles("$files_url/*.csv")
            .property("delta.setTransactionRetentionDuration", "interval 1 millisecond");
    Path workspace = lake.tableFolder().resolve("../../../..").normalize();
    try (Tealrun fresh = Tealrun.connect(workspace, "test", "dbo", workspace)) {
      return fresh.run(List.of(task)).orThrow().tasks().get(0).rowsWritten();
    }
  }

  @Test
  void sparkCheckpointsVacuumsRestoresAndOverwrites() throws IOException {
    for (int n = 0; n < 3; n++) {
      lake.con().files().writeString(n + ".csv", "n\n" + n + "\n");
      assertThat(load()).isOne();
    }
    lake.spark("RESTORE TABLE $t TO VERSION AS OF 1");
    assertThat(load()).isOne();

    try (Stream<Path> tree = Files.walk(lake.tableFolder())) {
      for (Path file : tree.filter(path -> !path.toString().contains("_delta_log")).toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000));
      }
    }
    lake.spark("VACUUM $t");
    lake.sparkCheckpoint();
    assertThat(load()).isZero();
    lake.assertBothRead("SELECT range AS n FROM range(3)");

    lake.spark("INSERT OVERWRITE $t SELECT 3L AS n");
    assertThat(load()).isEqualTo(3);
    lake.assertBothRead("SELECT range AS n FROM range(4)");
  }
}
