package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterruptedStagingTest {
  @Test
  void anInterruptWhileFilesAreForcedToDiskIsACancellation(@TempDir Path workspace)
      throws InterruptedException {
    List<RuntimeException> failures = new ArrayList<>();
    try (var con = Tealrun.connect(workspace.toString(), "lake", "dbo")) {
      for (int attempt = 0; attempt < 10; attempt++) {
        String table = "t" + attempt;
        var writer =
            new Thread(
                () -> {
                  try {
                    con.sql(
                        "CREATE TABLE " + table + " AS SELECT random() AS x FROM range(200000)");
                  } catch (RuntimeException e) {
                    failures.add(e);
                  }
                });
        writer.start();
        while (writer.isAlive() && !hasDataFile(workspace.toFile(), table)) {
          Thread.onSpinWait();
        }
        writer.interrupt();
        writer.join();
      }
    }

    assertThat(failures).noneMatch(failure -> failure.getClass() == TealrunException.class);
  }

  private static boolean hasDataFile(File folder, String table) {
    File[] entries = folder.listFiles();
    return entries != null
        && Stream.of(entries)
            .anyMatch(
                entry ->
                    (folder.getName().equals(table) && entry.getName().endsWith(".parquet"))
                        || hasDataFile(entry, table));
  }
}
