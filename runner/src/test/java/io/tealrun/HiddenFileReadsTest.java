package io.tealrun;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Reads of files that would give other rows than they seem to. */
class HiddenFileReadsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aHistogramDoesNotReadAFileByGuesses() throws IOException {
    String file = Files.writeString(lake.folder().resolve("a.csv"), "n\n1\n").toString();
    lake.overwrite("t", "SELECT 1 AS n");

    for (String source : List.of(string(file), identifier(file), "source := " + string(file))) {
      assertThatThrownBy(() -> lake.rows("FROM histogram_values(" + source + ", col_name := n)"))
          .hasMessageContaining("Files cannot be read exactly");
    }
    for (String source : List.of("t", "dbo.t", "'t'")) {
      assertThat(lake.rows("SELECT count FROM histogram_values(" + source + ", n)"))
          .containsExactly("1");
    }
  }

  @Test
  void aPathDoesNotPassOverStagedWrites() {
    lake.overwrite("t", "SELECT 1 AS n");
    String folder = lake.tableFolder("t").toString();
    String files = string(folder + "/*.parquet");

    for (String query :
        List.of(
            "FROM " + files,
            "FROM " + string(folder + "/_tealrun_state/*.parquet"),
            "FROM " + string(folder + "/_tealrun_state/../*.parquet"),
            "SET VARIABLE p = " + files + "; FROM read_parquet(getvariable('p'))")) {
      assertThatThrownBy(() -> afterAnAppend(query).orThrow())
          .hasMessageContaining("dbo.t has writes that this run has not published");
    }
    assertThat(afterAnAppend("FROM delta_scan(" + string(folder) + ")").failure()).isEmpty();
  }

  private RunResult afterAnAppend(String query) {
    List<Task> tasks =
        List.of(
            Task.sql("t", Mode.APPEND).query("SELECT 2 AS n"),
            Task.sql("u", Mode.OVERWRITE).query(query));
    return lake.con().run(Pipeline.of(tasks).named("p"), RunOptions.DEFAULTS.dryRun());
  }
}
