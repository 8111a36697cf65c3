package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedRunCommandTest {
  private static final String TASKS =
      "tasks:\n- {sql: t, mode: merge, key: [id], query: \"SELECT range AS id, '$v' AS v FROM range($n)\", params: {n: 2, v: old}}\n";

  @TempDir Path folder;

  private Invocation run(String yaml, String... options) throws IOException {
    String file = Files.writeString(folder.resolve("p.yaml"), yaml).toString();
    return Invocation.of(
        Invocation.environment(folder, "lake"),
        Stream.concat(Stream.of("run", file), Stream.of(options)).toArray(String[]::new));
  }

  @Test
  void aDryRunShowsWhatWouldChange() throws IOException {
    assertThat(run(TASKS).result()).containsPattern("\\(run [-0-9a-f]{36}\\)");

    Invocation dry = run(TASKS, "--dry-run", "--param", "n=3", "--param", "v=new");

    assertThat(dry.result())
        .startsWith("dbo.t: 1 row added, 0 removed, 2 changed\n")
        .contains("old", "new")
        .endsWith("This was a dry run. Nothing was published.\n");
    assertThat(dry.err()).contains("t: staged 1 row inserted").doesNotContain("version");
    assertThat(run(TASKS, "--dry-run", "--json").result())
        .containsPattern("\"publishing\" ?: ?\"dry_run\"")
        .containsPattern("\"rows_changed\" ?: ?0");
  }

  @Test
  void theSummarySaysWhetherTheRunWasPublished() throws IOException {
    Invocation failed =
        run(
            "publish: at_end\n"
                + TASKS
                + "- {sql: u, mode: append, query: FROM t, checks: [{min_rows: 5}]}\n");

    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).endsWith("Nothing was published.\n");
    assertThat(failed.err()).contains("t: staged").doesNotContain("version");
    assertThat(run("publish: at_end\n" + TASKS).result())
        .endsWith("All of the run's writes were published.\n");
  }
}
