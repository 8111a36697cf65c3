package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.Mode;
import io.tealrun.Tealrun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepCommandsTest {
  @TempDir Path folder;

  private Invocation tealrun(String... args) {
    return Invocation.of(Invocation.environment(folder, "shop"), args);
  }

  @Test
  void optimizesRestoresAndVacuums() {
    try (Tealrun con = Tealrun.connect(folder, "shop", "dbo")) {
      con.sql("FROM range(3)").write().mode(Mode.APPEND).saveAsTable("t");
      con.sql("FROM range(2)").write().mode(Mode.APPEND).saveAsTable("t");
    }

    assertThat(tealrun("optimize", "t").result())
        .isEqualTo("Rewrote 2 files of dbo.t as 1, version 2.\n");
    assertThat(tealrun("optimize", "t").result()).startsWith("Nothing to optimize");
    assertThat(tealrun("restore", "t").status()).isEqualTo(2);
    assertThat(tealrun("restore", "t", "--version", "0").result()).contains("as version 3");
    assertThat(tealrun("vacuum", "t").result()).startsWith("Deleted 0 files");
    assertThat(tealrun("vacuum", "t", "--retain-hours=0").err())
        .contains("--allow-short-retention");
    assertThat(
            tealrun("vacuum", "t", "--retain-hours=0", "--allow-short-retention", "--dry-run")
                .result())
        .matches("(part-.*parquet\n){2}Would delete 2 files .*\n");
    assertThat(tealrun("vacuum", "t", "--retain-hours=0", "--allow-short-retention").result())
        .startsWith("Deleted 2 files");
    assertThat(tealrun("sql", "SELECT count(*) n FROM t", "--format=csv").result())
        .isEqualTo("n\n3\n");
    assertThat(tealrun("optimize", "t", "--sort-by", "range").result())
        .startsWith("Rewrote 1 file");
    assertThat(tealrun("vacuum", "t", "--erase-history").result()).startsWith("Deleted");
    assertThat(tealrun("sql", "DESCRIBE HISTORY t", "--format=csv").result())
        .hasLineCount(3)
        .contains("VACUUM END");
  }

  @Test
  void takesAllTablesAtOnce() {
    tealrun(
            "sql",
            "CREATE TABLE a AS SELECT 1 AS x; INSERT INTO a VALUES (2); CREATE TABLE gold.b AS SELECT 1 AS y")
        .result();

    assertThat(tealrun("optimize", "--all").result())
        .isEqualTo(
            "Rewrote 2 files of dbo.a as 1, version 2.\nNothing to optimize in gold.b.\nIn all, it rewrote 2 files as 1 in 2 tables.\n");
    assertThat(
            tealrun("vacuum", "*", "--retain-hours=0", "--allow-short-retention", "--dry-run")
                .result())
        .contains("dbo.a: part-", "it would delete 2 files");
    assertThat(tealrun("vacuum", "dbo.*", "--retain-hours=0", "--allow-short-retention").result())
        .contains("it deleted 2 files")
        .doesNotContain("gold");
    Invocation failed = tealrun("optimize", "*", "--sort-by", "y");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains("1 table failed", "dbo.a: ");
    assertThat(tealrun("vacuum", "--all", "--erase-history").status()).isEqualTo(2);
    assertThat(tealrun("vacuum", "--all", "a").status()).isEqualTo(2);
    assertThat(tealrun("vacuum").status()).isEqualTo(2);
  }

  @Test
  void aPipelineFileSaysWhenToCompact() throws IOException {
    Files.writeString(folder.resolve("t.sql"), "SELECT 1 AS n");

    run("1").result();
    run("never").result();
    assertThat(tealrun("history", "t").result()).doesNotContain("OPTIMIZE");
    run("1").result();
    assertThat(tealrun("history", "t").result()).contains("OPTIMIZE");
    assertThat(run("0").err()).contains("compact_after", "never");
  }

  private Invocation run(String setting) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"),
            "compact_after: " + setting + "\ntasks: [{sql: t, mode: append}]");
    return tealrun("run", file.toString());
  }
}
