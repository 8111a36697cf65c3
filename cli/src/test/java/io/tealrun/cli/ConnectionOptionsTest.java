package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionOptionsTest {
  @TempDir Path folder;

  private Invocation tealrun(String... args) {
    return Invocation.of(Invocation.environment(folder, "shop"), args);
  }

  @BeforeEach
  void fill() {
    tealrun("sql", "CREATE TABLE t AS SELECT TIMESTAMPTZ '2024-01-01 00:00:00Z' AS moment")
        .result();
  }

  @Test
  void theEngineTakesItsSettingsFromOptions() {
    assertThat(
            tealrun(
                    "sql",
                    "SELECT hour(moment), current_setting('threads'), current_setting('memory_limit') FROM t",
                    "--time-zone=Asia/Tokyo",
                    "--threads=3",
                    "--memory-limit=512MiB",
                    "--format=csv")
                .result())
        .endsWith("\n9,3,512.0 MiB\n");
  }

  @Test
  void anOptionBeatsThePipelineFile() throws IOException {
    Files.writeString(folder.resolve("hours.sql"), "SELECT hour(moment) AS h FROM t");
    Path file =
        Files.writeString(
            folder.resolve("p.yaml"),
            "{time_zone: Europe/Oslo, tasks: [{sql: hours, mode: append}]}");
    tealrun("run", file.toString(), "--time-zone=Asia/Tokyo").result();
    assertThat(tealrun("sql", "FROM hours", "--format=csv").result()).isEqualTo("h\n9\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tables", "history t", "optimize t", "vacuum t", "restore t --version=0"})
  void everyCommandTakesThem(String command) {
    Invocation run =
        tealrun((command + " --time-zone=UTC --threads=1 --memory-limit=1GB").split(" "));
    assertThat(run.status()).as(run.err()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "--time-zone=Oslo,not a time zone",
    "--threads=0,at least 1",
    "--memory-limit=4,with its unit"
  })
  void aBadValueIsBadUsage(String option, String error) {
    Invocation run = tealrun("tables", option);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(error);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tables",
        "history,t",
        "sql,SHOW TABLES",
        "sql,show all tables",
        "sql,FROM information_schema.tables"
      })
  void aMistypedPlaceIsAnError(String command) {
    Map.of(
            "--lakehouse=shpo",
            "no lakehouse at",
            "--workspace=" + folder.resolve("typo"),
            "no lakehouse at",
            "--schema=dob",
            "Did you mean 'dbo'?")
        .forEach(
            (option, error) -> {
              Invocation run = tealrun((command + "," + option).split(","));
              assertThat(run.status()).as(option).isEqualTo(1);
              assertThat(run.err()).contains(error);
            });
  }

  @Test
  void soIsOneThatSqlNames() {
    assertThat(tealrun("sql", "SHOW TABLES FROM dob").err()).contains("Schema dob does not exist");
    assertThat(
            tealrun("sql", "SHOW TABLES FROM crm.dbo", "--attach=crm=" + folder.resolve("typo"))
                .err())
        .contains("no lakehouse at");
  }

  @Test
  void sqlCanStillMakeALakehouse() {
    assertThat(
            tealrun(
                    "sql",
                    "CREATE TABLE u AS SELECT 1 AS n; SHOW TABLES",
                    "--lakehouse=new",
                    "--format=csv")
                .result())
        .isEqualTo("name\nu\n");
  }
}
