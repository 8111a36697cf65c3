package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what the README shows, on a copy of the sample. */
class SampleTest {
  private static final Path PROJECT = Path.of("..");

  @TempDir Path copy;

  @BeforeEach
  void copySample() throws IOException {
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

  @Test
  void theReadmeExampleCompilesAndRuns() throws Exception {
    String readme = Files.readString(PROJECT.resolve("README.md"));
    Matcher example = Pattern.compile("(?s)```java\n(.*?)```").matcher(readme);
    assertThat(example.find()).isTrue();
    Files.writeString(copy.resolve("Example.java"), example.group(1));

    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "Example.java")
            .directory(copy.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);

    assertThat(java.waitFor()).as(output).isZero();
    assertThat(output)
        .contains(
            "[Sale[product=Espresso machine, amount=349.00], Sale[product=Burr grinder, amount=129.90]]");
    assertThat(csv("FROM audit.answers")).isEqualTo("value\n43\n");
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
