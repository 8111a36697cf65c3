package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's sample, on a copy. */
class SampleTest {
  private static final Path PROJECT = Path.of("..");

  @TempDir Path copy;

  @BeforeEach
  void copySample() throws IOException {
    copySampleTo(copy);
  }

  static void copySampleTo(Path copy) throws IOException {
    Path sample = PROJECT.resolve("sample-sql");
    try (Stream<Path> paths = Files.walk(sample)) {
      for (Path path : paths.filter(path -> !path.startsWith(sample.resolve("lake"))).toList()) {
        Files.copy(path, copy.resolve(PROJECT.relativize(path)));
      }
    }
  }

  @Test
  void runningTheSampleAgainGivesTheSameTables() {
    for (String tasks : List.of("5 succeeded.", "3 succeeded, 2 skipped.")) {
      assertThat(
              Invocation.of(Map.of(), "run", copy.resolve("sample-sql/pipeline.yaml").toString())
                  .result())
          .contains(tasks);
      assertThat(csv("SELECT count(*) n, sum(amount) total FROM sales"))
          .isEqualTo("n,total\n10,1518.95\n");
      assertThat(csv("FROM monthly_revenue ORDER BY ALL"))
          .isEqualTo(
              """
          month,region,orders,large_orders,revenue
          2024-01-01,North,2,1,478.90
          2024-01-01,South,2,1,423.00
          2024-02-01,North,2,1,256.00
          2024-02-01,South,2,1,289.30
          2024-03-01,North,1,0,14.75
          2024-03-01,South,1,0,57.00
          """);
    }
  }

  private String csv(String sql) {
    return Invocation.of(
            Invocation.environment(copy.resolve("sample-sql/lake"), "retail"),
            "sql",
            sql,
            "--format=csv")
        .result();
  }
}
