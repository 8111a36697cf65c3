package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndoCommandTest {
  @TempDir Path folder;

  private Invocation tealrun(String... args) {
    return Invocation.of(Invocation.environment(folder, "shop"), args);
  }

  @Test
  void listsTriesAndUndoes() throws IOException {
    assertThat(tealrun("runs").status()).isOne();
    tealrun("sql", "CREATE TABLE t AS SELECT 1 AS n").result();
    assertThat(tealrun("runs", "--format=csv").result())
        .isEqualTo("id,pipeline,time,outcome,failed_task,undoes,tables\n");
    assertThat(tealrun("undo", "last").err()).contains("no recorded run");
    Path script =
        Files.writeString(
            folder.resolve("load.sql"), "INSERT INTO t VALUES (2); CREATE TABLE u AS FROM t");
    tealrun("run", script.toString()).result();

    assertThat(tealrun("runs", "--read-only", "--format=json").result())
        .contains("load", "succeeded", "dbo.t", "dbo.u");
    assertThat(tealrun("undo", "last", "--dry-run", "--read-only").result())
        .contains("restore dbo.t to version 0", "drop dbo.u", "Nothing was changed");
    assertThat(tealrun("undo", "last").result()).contains("load", "Undone.");
    assertThat(tealrun("undo", "last").status()).isOne();
    assertThat(tealrun("runs").result()).contains("undone", "2 rows");
    assertThat(tealrun("sql", "FROM t", "--format=csv").result()).isEqualTo("n\n1\n");
  }
}
