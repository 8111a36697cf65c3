package io.tealrun;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a write has concluded from its table is judged again if a rival commits first. */
class OvertakenWriteTest {
  private static final String ERASE = "VACUUM t ERASE HISTORY";
  private static final String REPLACE = "CREATE OR REPLACE TABLE t AS SELECT overtaken(2) AS id";

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void aRefreshedMergeKeepsARivalsRows() {
    loadAndRefreshOvertaken(Task.sql("t", Mode.MERGE).key("id")).orThrow();

    assertThat(ids()).containsExactly("1", "900");
  }

  @Test
  void aRefreshedAppendIsRefusedForARivalsRows() {
    assertThatThrownBy(loadAndRefreshOvertaken(Task.sql("t", Mode.APPEND))::orThrow)
        .hasMessageContaining("is another writer's");
    assertThat(ids()).containsExactly("1", "900");
  }

  @Test
  void anOverwriteThatQuarantinesEveryRowIsRefusedForARivalsRows() {
    lake.con().sql("CREATE TABLE t (id INT)");
    Task allBad =
        QuarantineTest.task(
            Mode.OVERWRITE, "SELECT nullif(overtaken(1), 1) AS id", Check.notNull("id"));

    assertThatThrownBy(overtakenBy("INSERT INTO t VALUES (900)").run(List.of(allBad))::orThrow)
        .hasMessageContaining("Every row of the query would be quarantined");
    assertThat(ids()).containsExactly("900");
  }

  @Test
  void anOverwriteOfAnAppendOnlyTableIsRefusedForARivalsRows() {
    lake.con()
        .sql(
            "CREATE TABLE t (id INT); ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly' = 'true')");

    assertThatThrownBy(() -> overtakenBy("INSERT INTO t VALUES (900)").sql(REPLACE))
        .hasMessageContaining("It only takes appends");
    assertThat(ids()).containsExactly("900");
  }

  @Test
  void aRefreshTakesOutTheBatchThatARivalLoadedUnderItsFormerName() {
    lake.overwrite("t", "SELECT 1 AS id");
    Task former = Task.sql("t__old", Mode.APPEND).query("SELECT 5 AS id").batchId("b");
    Task renamed =
        Task.sql("t__new", Mode.APPEND)
            .query("SELECT overtaken(5) AS id")
            .batchId("b")
            .renamedFrom("t__old");

    overtakenBy(() -> lake.run(former).orThrow())
        .run(Pipeline.of(List.of(renamed)), RunOptions.DEFAULTS.fullRefresh())
        .orThrow();

    assertThat(ids()).containsExactly("1", "5");
  }

  @Test
  void aRefreshThatRunsAgainTellsOnlyWhatItDidThen() {
    RunResult result = loadAndRefreshOvertaken(Task.sql("t", Mode.MERGE).key("id"));

    assertThat(result.tasks().get(0).reason().orElseThrow())
        .contains("it merged all rows again")
        .doesNotContain("it replaced");
  }

  @ParameterizedTest
  @EnumSource
  void anOverwriteFromANumberedVersionFreesARivalsLoad(OnceOnlyLoad load) throws IOException {
    overwriteOvertakenAndLoadAgain("t AT (VERSION => 1)", load);

    assertThat(ids()).containsExactly("1", "900");
  }

  @ParameterizedTest
  @EnumSource
  void anOverwriteThatFiltersOutARivalsLoadKeepsItLoaded(OnceOnlyLoad load) throws IOException {
    overwriteOvertakenAndLoadAgain("t", load);

    assertThat(ids()).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE FROM t WHERE id = 5", "TRUNCATE t"})
  void aStagedWriteThatChangesNothingStillDependsOnWhatItRead(String clear) {
    lake.con().sql("CREATE TABLE t (id INT)");

    assertThatThrownBy(stageAndPublishAfter(clear, "INSERT INTO t VALUES (5)")::orThrow)
        .isInstanceOf(ConcurrentWriteException.class);
    assertThat(ids()).containsExactly("5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM t WHERE id = 5",
        "ALTER TABLE t ADD COLUMN w INT; DELETE FROM t WHERE id = 5",
        "MERGE INTO t USING (SELECT 5 AS id LIMIT 0) USING (id) WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT"
      })
  void aStagedWriteThatChangesNothingLetsARivalAddOtherRows(String idle) {
    lake.append("t", "SELECT 1 AS id");
    lake.append("t", "SELECT 2 AS id");

    stageAndPublishAfter(idle, "INSERT INTO t VALUES (900)").orThrow();

    assertThat(ids()).containsExactly("1", "2", "5", "900");
  }

  @Test
  void anOverwriteWhoseLogIsCutRunsAgain() {
    lake.overwrite("t", "SELECT 1 AS id");
    lake.append("t", "SELECT 1 AS id");

    overtakenBy(ERASE).sql(REPLACE);

    assertThat(ids()).containsExactly("2");
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "SCD2"})
  void aWriteWhoseStateIsErasedRunsAgain(Mode mode) throws IOException {
    lake.run(events(mode, "(1, 1, 'U'), (3, 5, 'D')")).orThrow();
    Path commit = lake.commitFile("t", 0);
    Path kept = Files.createLink(lake.tableFolder("t").resolveSibling("kept"), commit);
    // An erasure deletes the state before it cuts the log.
    IORunnable erasureUnderWay =
        () -> {
          lake.con().sql(ERASE);
          Files.move(kept, commit);
          Files.writeString(lake.commitFile("t", 1), "{\"commitInfo\":{}}\n", CREATE_NEW);
        };

    overtakenBy(erasureUnderWay.asRunnable())
        .run(List.of(events(mode, "(overtaken(2), 1, 'U'), (3, 6, 'U')")))
        .orThrow();

    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void aWriteWhoseLogIsCutRunsAgain() {
    lake.overwrite("t", "SELECT 1 AS id");

    overtakenBy("INSERT INTO t VALUES (900); " + ERASE)
        .run(List.of(Task.sql("t", Mode.MERGE).key("id").query("SELECT overtaken(2) AS id")))
        .orThrow();

    assertThat(ids()).containsExactly("1", "2", "900");
  }

  @Test
  void aStagedWriteWhoseLogIsCutIsAConflict() {
    lake.overwrite("t", "SELECT 1 AS id");
    List<Task> tasks =
        List.of(
            Task.sql("t", Mode.MERGE).key("id").query("SELECT 2 AS id"),
            lake.rival(
                () -> {
                  lake.con().sql("INSERT INTO t VALUES (900)");
                  assertThatThrownBy(() -> lake.con().sql(ERASE))
                      .hasMessageContaining("is erased, but a write that is running");
                }));

    assertThatThrownBy(lake.con().run(Pipeline.of(tasks).publish(Publish.AT_END))::orThrow)
        .isInstanceOf(ConcurrentWriteException.class);
    assertThat(ids()).containsExactly("1", "900");
  }

  private static SqlTask events(Mode mode, String rows) {
    return Task.sql("t", mode)
        .key("id")
        .sequenceBy("seq")
        .deleteWhen("op = 'D'")
        .query("FROM (VALUES " + rows + ") v(id, seq, op)");
  }

  private void overwriteOvertakenAndLoadAgain(String source, OnceOnlyLoad load) throws IOException {
    lake.append("t", "SELECT unnest([1, 2]) AS id");
    lake.append("t", "SELECT 3 AS id");
    Task rival = load.of(lake, "id", "INT", 900);

    overtakenBy(() -> lake.run(rival).orThrow())
        .sql(
            "CREATE OR REPLACE TABLE t AS SELECT overtaken(id) AS id FROM %s WHERE id < 2"
                .formatted(source));
    lake.run(rival).orThrow();
  }

  /** A staged run changes no row and then inserts 5, and a rival commits before it publishes. */
  private RunResult stageAndPublishAfter(String idle, String rival) {
    Task reload =
        Task.java(
            "reload",
            context -> {
              context.sql(idle);
              context.sql("INSERT INTO t (id) VALUES (5)");
              return Outcome.success();
            });
    return lake.con().run(Pipeline.of(List.of(reload, lake.rival(rival))).publish(Publish.AT_END));
  }

  private RunResult loadAndRefreshOvertaken(SqlTask task) {
    lake.overwrite("s", "SELECT 1 AS id");
    lake.run(task.query("SELECT id FROM changes('s')")).orThrow();
    return overtakenBy("INSERT INTO t VALUES (900)")
        .run(
            Pipeline.of(List.of(task.query("SELECT overtaken(id) AS id FROM changes('s')"))),
            RunOptions.DEFAULTS.fullRefresh());
  }

  private Tealrun overtakenBy(String sql) {
    return overtakenBy(() -> lake.con().sql(sql));
  }

  /** A connection whose function {@code overtaken} runs a rival at its first call. */
  private Tealrun overtakenBy(Runnable rival) {
    var called = new AtomicBoolean();
    Tealrun con = lake.connect(builder -> builder);
    con.function(
        "overtaken",
        Integer.class,
        Integer.class,
        value -> {
          if (!called.getAndSet(true)) {
            CompletableFuture.runAsync(rival).join();
          }
          return value;
        });
    return con;
  }

  private List<String> ids() {
    return lake.rows("SELECT id FROM t ORDER BY id");
  }
}
