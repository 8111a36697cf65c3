package io.tealrun.rollback;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.Pipeline;
import io.tealrun.PipelineFile;
import io.tealrun.Task;
import io.tealrun.TestLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** This package adds a statement and a kind of task, of which the runner knows nothing. */
class ExtensionTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void writeTwoVersions() {
    lake.con().sql("CREATE TABLE t AS SELECT 1 AS id; INSERT INTO t VALUES (2)");
  }

  @Test
  void theStatementRunsThroughTheConnection() {
    assertThat(lake.con().sql("ROLL BACK t").list(Long.class)).containsExactly(1L);
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void theStatementIsOrderedAmongTheStepsOfAScript() throws IOException {
    Path script =
        Files.writeString(lake.folder().resolve("s.sql"), "ROLL BACK t; CREATE TABLE u AS FROM t");
    runsBeforeItsReader(Pipeline.of(List.of(Task.script(script))));
  }

  @Test
  void theTaskIsReadFromAPipelineFile() throws IOException {
    lake.task("u", Mode.OVERWRITE, "FROM t");
    Path file =
        Files.writeString(
            lake.folder().resolve("p.yml"), "tasks: [{roll_back: t}, {sql: u, mode: overwrite}]");
    runsBeforeItsReader(PipelineFile.load(file).pipeline());
  }

  private void runsBeforeItsReader(Pipeline pipeline) {
    assertThat(lake.con().plan(pipeline).tasks().get(1).after()).containsExactly(0);
    assertThat(lake.con().run(pipeline).succeeded()).isTrue();
    assertThat(lake.rows("FROM u")).containsExactly("1");
  }
}
