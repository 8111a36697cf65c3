package io.tealrun;

import static io.tealrun.TaskResult.Status.SKIPPED;
import static io.tealrun.TaskResult.Status.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What tealrun 0.1.0 stored still opens, and means what it meant. */
class ReleasedLakeTest {
  @TempDir Path folder;
  private Tealrun con;

  @BeforeEach
  void unpack() throws IOException {
    ReleasedLake.unpack(folder);
    con = Tealrun.connect(folder.resolve("lake"), "lh", "dbo", folder);
  }

  @AfterEach
  void close() {
    con.close();
  }

  private List<TaskResult.Status> run(String file, Map<String, String> params, RunOptions options) {
    Pipeline pipeline = PipelineFile.load(folder.resolve(file), params).pipeline();
    return con.run(pipeline, options).orThrow().tasks().stream().map(TaskResult::status).toList();
  }

  private long count(String table) {
    return con.sql("SELECT count(*) FROM " + table).value(Long.class);
  }

  @Test
  void aLoadedBatchIsSkipped() {
    assertThat(run("batches.yaml", Map.of("day", "a"), RunOptions.DEFAULTS))
        .containsExactly(SKIPPED);
    assertThat(count("events")).isEqualTo(6);

    run("batches.yaml", Map.of("day", "c"), RunOptions.DEFAULTS);
    assertThat(count("events")).isEqualTo(9);
  }

  @Test
  void unchangedTasksAreSkipped() {
    assertThat(run("unchanged.yaml", Map.of(), RunOptions.DEFAULTS.changedOnly()))
        .containsExactly(SKIPPED, SKIPPED);
    assertThat(count("totals")).isEqualTo(2);
  }

  @Test
  void anExportReplacesTheFileThatItsManifestLists() throws IOException {
    Path exported = folder.resolve("lake/lh.Lakehouse/Files/totals.csv");
    con.sql("INSERT INTO orders VALUES (10, 'north')");

    run("export.yaml", Map.of(), RunOptions.DEFAULTS);

    assertThat(Files.readAllLines(exported))
        .containsExactlyInAnyOrder("\"region\",n", "\"north\",6", "\"south\",5");
  }

  @Test
  void aFailedRunIsResumed() {
    assertThat(run("failed.yaml", Map.of(), RunOptions.DEFAULTS.resume()))
        .containsExactly(SKIPPED, SUCCEEDED);
    assertThat(count("first")).isEqualTo(1);
    assertThat(count("second")).isEqualTo(1);
  }

  @Test
  void aVacuumedVersionIsNotRestored() {
    assertThatThrownBy(() -> con.restore("vacuumed", 0))
        .hasMessageContaining("has deleted 1 of its files");
  }

  @ParameterizedTest
  @ValueSource(strings = {"whole", "cleaned", "cut short"})
  void aContradictoryCheckpointIsReadAndThenRepaired(String olderCommits) throws IOException {
    Path log = folder.resolve("lake/lh.Lakehouse/Tables/dbo/restored/_delta_log");
    for (int version = 0; olderCommits.equals("cleaned") && version < 10; version++) {
      Files.delete(log.resolve("0000000000000000000" + version + ".json"));
    }
    if (olderCommits.equals("cut short")) {
      Files.writeString(log.resolve("00000000000000000005.json"), "{\"add\":");
    }
    assertThat(count("restored")).isEqualTo(108);
    assertThat(addedAndRemoved(log.resolve("00000000000000000010.checkpoint.parquet"))).isOne();

    con.sql("INSERT INTO restored FROM restored LIMIT 1");

    assertThat(addedAndRemoved(log.resolve("00000000000000000010.checkpoint.parquet"))).isZero();
    assertThat(addedAndRemoved(log.resolve("00000000000000000011.checkpoint.parquet"))).isZero();
    assertThat(count("restored")).isEqualTo(109);
    assertThat(count("restored AT (VERSION => 10)")).isEqualTo(108);

    con.sql("INSERT INTO restored FROM restored LIMIT 1");
    assertThat(log.resolve("00000000000000000012.checkpoint.parquet")).doesNotExist();
  }

  @Test
  void restoredFilesThatAnotherEngineVacuumedAreNotBroughtBack() throws IOException {
    Path table = folder.resolve("lake/lh.Lakehouse/Tables/dbo/restored");
    String restored =
        con.sql(
                "SELECT add.path FROM read_json(?) WHERE add IS NOT NULL",
                table + "/_delta_log/00000000000000000002.json")
            .value(String.class);
    Files.delete(table.resolve(restored));

    assertThatThrownBy(() -> con.sql("INSERT INTO restored VALUES (1)"))
        .hasMessageContainingAll("has since vacuumed " + restored, "overwrite");
  }

  private long addedAndRemoved(Path checkpoint) {
    return con.sql(
            "WITH c AS (FROM read_parquet(?)) SELECT count(*) FROM c a JOIN c r ON a.add.path = r.remove.path",
            checkpoint.toString())
        .value(Long.class);
  }

  @Test
  void aFailedRunIsListedAndUndone() {
    assertThat(con.runs())
        .extracting(RunSummary::status)
        .containsExactly(RunSummary.Status.UNFINISHED);

    assertThat(con.undo("last").changes())
        .extracting(UndoResult.Change::table)
        .containsExactly("dbo.first");
    assertThat(run("failed.yaml", Map.of(), RunOptions.DEFAULTS))
        .containsExactly(SUCCEEDED, SUCCEEDED);
    assertThat(count("first")).isEqualTo(1);
  }
}
