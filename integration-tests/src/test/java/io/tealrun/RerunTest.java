package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.tpch.TpchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changed-only and resumed runs of the TPC-H pipeline. */
class RerunTest {
  private static final RunOptions CHANGED = RunOptions.DEFAULTS.changedOnly().parallel(2);

  @TempDir Path scratch;

  @Test
  void onlyTheDependantsOfAChangedInputRun() throws Exception {
    TpchFolder folder = TpchFolder.write(scratch, 0.001);
    try (Tealrun con = folder.connect()) {
      con.run(folder.pipeline()).orThrow();
    }

    // With every data file blanked, any read of one would fail.
    Map<Path, byte[]> contents = new HashMap<>();
    try (Stream<Path> tree = Files.walk(folder.path())) {
      for (Path file : tree.filter(path -> path.toString().endsWith(".parquet")).toList()) {
        contents.put(file, Files.readAllBytes(file));
        rewriteUnnoticed(file, new byte[contents.get(file).length]);
      }
    }
    assertThat(ran(folder)).isEmpty();

    for (Map.Entry<Path, byte[]> file : contents.entrySet()) {
      rewriteUnnoticed(file.getKey(), file.getValue());
    }
    Files.setLastModifiedTime(folder.data("region"), FileTime.from(Instant.now()));
    assertThat(ran(folder)).containsExactly("region", "q2", "q5", "q8");
  }

  private static void rewriteUnnoticed(Path file, byte[] content) throws IOException {
    FileTime written = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.write(file, content), written);
  }

  private static List<String> ran(TpchFolder folder) {
    try (Tealrun con = folder.connect()) {
      return con.run(folder.pipeline(), CHANGED).orThrow().tasks().stream()
          .filter(task -> task.status() != TaskResult.Status.SKIPPED)
          .map(TaskResult::name)
          .toList();
    }
  }

  @Test
  void resumesAfterTheProcessDiedJustAfterACommit() throws Exception {
    Files.writeString(scratch.resolve("t.sql"), "SELECT 1 AS n");
    try (ChildJvm child = ChildJvm.start(scratch, DiesAfterTwoCommits.class, scratch.toString())) {
      child.awaitSuccess();
    }

    try (var con = Tealrun.connect(scratch, "test", "dbo", scratch)) {
      assertThat(con.sql("SELECT count(*) FROM t").value(Long.class)).isEqualTo(2);
      con.run(threeAppends(), RunOptions.DEFAULTS.resume()).orThrow();
      assertThat(con.sql("SELECT count(*) FROM t").value(Long.class)).isEqualTo(3);
    }
  }

  private static Pipeline threeAppends() {
    return Pipeline.of(Collections.nCopies(3, Task.sql("t", Mode.APPEND))).named("appends");
  }

  static final class DiesAfterTwoCommits {
    public static void main(String[] args) {
      Tealrun.builder()
          .workspace(args[0])
          .lakehouse("test")
          .sqlFolder(args[0])
          .listener(
              new RunListener() {
                @Override
                public void taskFinished(TaskResult result) {
                  if (result.version().orElseThrow() == 1) {
                    Runtime.getRuntime().halt(0);
                  }
                }
              })
          .build()
          .run(threeAppends());
    }
  }
}
