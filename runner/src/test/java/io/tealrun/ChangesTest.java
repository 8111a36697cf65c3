package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangesTest {
  private static final RunOptions REFRESH = RunOptions.DEFAULTS.fullRefresh();
  private static final SqlTask AUDIT =
      Task.sql("audit", Mode.APPEND).query("SELECT id, _change_type FROM changes('s')");
  private static final SqlTask COPY =
      Task.sql("copied", Mode.APPEND).query("SELECT id FROM changes('s')");

  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void makeSource() {
    sql("CREATE TABLE s AS SELECT 1 AS id; INSERT INTO s VALUES (2)");
  }

  private void sql(String script) {
    lake.con().sql(script);
  }

  private RunResult run(RunOptions options, Task... tasks) {
    return lake.con().run(Pipeline.of(List.of(tasks)), options);
  }

  private List<String> ids(String table) {
    return lake.rows("FROM " + table + " ORDER BY ALL");
  }

  private static String error(RunResult result) {
    return result.failure().orElseThrow().error().orElseThrow().getMessage();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta.enableDeletionVectors", "delta.enableChangeDataFeed", "other"})
  void givesAllRowsOnceAndThenEachChangeOnce(String property) {
    sql(
        "ALTER TABLE s SET TBLPROPERTIES ('%s' = 'true'); INSERT INTO s VALUES (3), (4), (5); DELETE FROM s WHERE id = 5"
            .formatted(property));
    lake.run(AUDIT, AUDIT).orThrow();
    sql("DELETE FROM s WHERE id = 3; INSERT INTO s VALUES (6); OPTIMIZE s");
    lake.run(AUDIT).orThrow();

    assertThat(lake.run(AUDIT).tasks().get(0).status()).isEqualTo(TaskResult.Status.SKIPPED);
    assertThat(ids("audit"))
        .containsExactly("1|insert", "2|insert", "3|delete", "3|insert", "4|insert", "6|insert");
  }

  @Test
  void opensOnlyTheFilesThatChanged() throws IOException {
    lake.run(COPY).orThrow();
    for (Path file : lake.contents("s")) {
      if (file.toString().endsWith(".parquet")) {
        Files.delete(file);
      }
    }
    sql("INSERT INTO s VALUES (3)");
    lake.run(COPY).orThrow();

    assertThat(ids("copied")).containsExactly("1", "2", "3");
  }

  @Test
  void oldValuesAreNotTakenForNewRows() {
    SqlTask star =
        Task.sql("star", Mode.APPEND).query("SELECT * EXCLUDE (_change_type) FROM changes('s')");
    SqlTask picked =
        Task.sql("picked", Mode.APPEND)
            .query("FROM (VALUES (1)) v(id) WHERE id IN (SELECT id FROM changes('s'))");
    lake.run(COPY, star, picked).orThrow();
    sql("DELETE FROM s WHERE id = 1");

    assertThat(List.of(error(lake.run(COPY)), error(lake.run(star))))
        .allMatch(message -> message.contains("_change_type = 'insert'"));
    lake.run(picked, COPY.query("SELECT id FROM changes('s') WHERE _change_type = 'insert'"))
        .orThrow();
    assertThat(ids("picked")).containsExactly("1", "1");
    assertThat(ids("copied")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM changes('s') QUALIFY row_number() OVER (PARTITION BY id ORDER BY %s DESC) = 1",
        "FROM changes('s') WHERE _change_type <> 'update_preimage' QUALIFY row_number() OVER (PARTITION BY id ORDER BY %s DESC) = 1",
        "SELECT DISTINCT ON (id) * FROM changes('s') ORDER BY id, %s DESC",
        "FROM (FROM changes('s') QUALIFY row_number() OVER (PARTITION BY id ORDER BY %s DESC) = 1) WHERE _change_type = 'insert' OR id > 0",
        "SELECT unnest(arg_max(c, %s)) FROM changes('s') c GROUP BY id"
      })
  void anUpdatesOldRowIsNotPickedAsTheLatest(String latest) {
    SqlTask mirror = Task.sql("m", Mode.MERGE).key("id").query(latest.formatted("_commit_version"));
    sql("ALTER TABLE s ADD COLUMN v INT");
    lake.run(mirror).orThrow();
    sql("UPDATE s SET v = 7");

    assertThat(error(lake.run(mirror))).contains("by their commit alone");
    lake.run(
            mirror.query(
                latest.formatted(
                    "(_commit_version, _change_type IN ('insert', 'update_postimage'))")))
        .orThrow();
    assertThat(ids("m")).containsExactly("1|7", "2|7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, arg_max(_change_type, _commit_version) AS t FROM changes('s') GROUP BY id",
        "SELECT id, last(t ORDER BY n) AS t FROM (SELECT id, _change_type AS t, _commit_version AS n FROM changes('s')) GROUP BY id"
      })
  void anUpdatesOldRowIsNotPickedByAnAggregate(String query) {
    lake.run(AUDIT.query(query)).orThrow();
    sql("UPDATE s SET id = id + 1");

    assertThat(error(lake.run(AUDIT.query(query)))).contains("by their commit alone");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM changes('s') WHERE _change_type IN ('insert', 'update_postimage') QUALIFY row_number() OVER (PARTITION BY id ORDER BY _commit_version DESC) = 1",
        "WITH c AS (FROM changes('s') WHERE _change_type NOT IN ('delete', 'update_preimage')) SELECT DISTINCT ON (id) id FROM c ORDER BY id, _commit_version DESC",
        "SELECT max(id) AS id FROM changes('s') GROUP BY _commit_version, _change_type HAVING _change_type LIKE 'i%' ORDER BY _commit_version",
        "SELECT id FROM changes('s') QUALIFY rank() OVER (ORDER BY _commit_version DESC) = 1 AND _change_type LIKE 'i%'"
      })
  void anOrderByCommitThatCannotPickAnOldRowIsAllowed(String query) {
    lake.run(COPY.query(query)).orThrow();
    sql("UPDATE s SET id = 7 WHERE id = 2");
    lake.run(COPY.query(query)).orThrow();

    assertThat(ids("copied")).endsWith("2", "7");
  }

  @Test
  void aDeletedRowIsNotAppendedAsTheLatest() {
    SqlTask latest =
        COPY.query(
            "SELECT DISTINCT ON (id) id FROM changes('s') ORDER BY id, _commit_version DESC");
    lake.run(latest).orThrow();
    sql("DELETE FROM s WHERE id = 1");

    assertThat(error(lake.run(latest))).contains("old values for new rows");
  }

  @Test
  void aChangeDataFeedWithoutItsOldRowsHasNoTies() {
    SqlTask mirror =
        Task.sql("m", Mode.MERGE)
            .key("id")
            .query(
                "FROM changes('s') WHERE _change_type <> 'update_preimage' QUALIFY row_number() OVER (PARTITION BY id ORDER BY _commit_version DESC) = 1");
    sql(
        "ALTER TABLE s ADD COLUMN v INT; ALTER TABLE s SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')");
    lake.run(mirror).orThrow();
    sql("UPDATE s SET v = 7; DELETE FROM s WHERE id = 1");
    lake.run(mirror).orThrow();

    assertThat(ids("m")).containsExactly("2|7");
  }

  @Test
  void changesThatGiveNoRowsAreTakenToo() throws IOException {
    SqlTask small = COPY.query("SELECT id FROM changes('s') WHERE id < 10");
    lake.run(small).orThrow();
    sql("INSERT INTO s VALUES (10)");
    lake.run(small).orThrow();
    lake.run(COPY).orThrow();

    assertThat(ids("copied")).containsExactly("1", "2");
  }

  @Test
  void whatARestoreOfTheSourceHasUndoneIsLeftOut() {
    lake.run(AUDIT).orThrow();
    sql(
        "INSERT INTO s VALUES (3); INSERT INTO s VALUES (4); RESTORE s TO VERSION AS OF 2; INSERT INTO s VALUES (5)");
    lake.run(AUDIT).orThrow();
    sql("RESTORE s TO VERSION AS OF 2");
    lake.run(AUDIT).orThrow();

    assertThat(ids("audit"))
        .containsExactly("1|insert", "2|insert", "3|insert", "5|delete", "5|insert");
  }

  @Test
  void theOffsetGoesBackWithItsTableAndFollowsARenamedSource() {
    lake.run(COPY).orThrow();
    sql("INSERT INTO s VALUES (3)");
    lake.run(COPY).orThrow();
    sql("RESTORE copied TO VERSION AS OF 0; ALTER TABLE s RENAME TO t");
    lake.run(COPY.query("SELECT id FROM changes('t')")).orThrow();

    assertThat(ids("copied")).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"replaced", "vacuum", "log", "columns"})
  void lostHistoryIsNamedAndAFullRefreshStartsAgain(String loss) throws IOException {
    lake.run(COPY).orThrow();
    sql("INSERT INTO s VALUES (3); DELETE FROM s WHERE id = 1");
    switch (loss) {
      case "replaced" -> {
        sql("CREATE TABLE t AS FROM s; DROP TABLE s");
        sql("ALTER TABLE t RENAME TO s");
      }
      case "vacuum" ->
          lake.con()
              .vacuum("s", VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention());
      case "log" -> lake.con().vacuum("s", VacuumOptions.defaults().eraseHistory());
      default ->
          sql(
              "CREATE OR REPLACE TABLE s AS SELECT id::VARCHAR AS id FROM s; CREATE OR REPLACE TABLE s AS SELECT id::INT AS id FROM s");
    }

    assertThat(error(lake.run(COPY))).contains("up to version 1", "--full-refresh --select copied");
    run(REFRESH, COPY).orThrow();
    sql("INSERT INTO s VALUES (4)");
    lake.run(COPY).orThrow();
    assertThat(ids("copied")).containsExactly("2", "3", "4");
  }

  @Test
  void aFullRefreshKeepsWhatNoTaskCouldLoadAgain() {
    SqlTask second =
        Task.sql("copied__more", Mode.APPEND).query("SELECT id * 10 AS id FROM changes('s')");
    lake.run(COPY, second).orThrow();
    assertThat(error(run(REFRESH.select("copied"), COPY, second)))
        .contains("leaves out copied__more");
    run(REFRESH, COPY, second).orThrow();
    assertThat(ids("copied")).containsExactly("1", "2", "10", "20");

    sql("INSERT INTO copied VALUES (99)");
    assertThat(error(run(REFRESH, COPY, second))).contains("another writer's", "TRUNCATE");
    sql("TRUNCATE copied");
    lake.run(COPY).orThrow();
    assertThat(ids("copied")).containsExactly("1", "2");
  }

  @Test
  void aFullRefreshAssumesAnotherWriterWhereTheLogIsGone() throws IOException {
    lake.run(COPY).orThrow();
    sql(
        "INSERT INTO copied VALUES (99); ALTER TABLE copied SET TBLPROPERTIES ('delta.checkpointInterval' = '1'); DELETE FROM copied WHERE id = 1");
    Files.delete(lake.commitFile("copied", 0));
    Files.delete(lake.commitFile("copied", 1));

    assertThat(error(run(REFRESH, COPY))).contains("no longer tells", "TRUNCATE");
  }

  @Test
  void aWriterThatOvertakesAStagedRunCounts() {
    Task rival = lake.rival("INSERT INTO copied VALUES (99)");
    sql("CREATE TABLE copied (id INT)");
    lake.con()
        .run(
            Pipeline.of(List.of(COPY.query("SELECT 0 AS id"), COPY, rival)).publish(Publish.AT_END))
        .orThrow();

    assertThat(error(run(REFRESH, COPY))).contains("version 1 is another writer's");
  }

  @Test
  void aFullRefreshEndsLostKeysButKeepsThoseOfPurgedEvents() {
    sql("CREATE MACRO feed(t) AS TABLE FROM changes(t)");
    SqlTask history = Task.sql("stamped", Mode.SCD2).query("FROM feed('s')").key("id");
    Task[] tasks = {
      history,
      history.table("dated").sequenceBy("_commit_version"),
      Task.sql("mirror", Mode.MERGE).query("FROM feed('s')").key("id"),
      Task.sql("events", Mode.MERGE).query("FROM feed('s')").key("id").deleteWhen("id < 0")
    };
    lake.run(tasks).orThrow();
    sql("DELETE FROM s WHERE id = 1");
    run(REFRESH, tasks).orThrow();

    assertThat(ids("mirror")).containsExactly("2");
    assertThat(ids("events")).containsExactly("1", "2");
    assertThat(ids("dated")).containsExactly("1|1|2", "2|1|NULL");
    assertThat(ids("(SELECT id, valid_to IS NULL FROM stamped)"))
        .containsExactly("1|false", "2|true");
    sql("CREATE TABLE t AS SELECT 7 AS id; DROP TABLE s");
    sql("ALTER TABLE t RENAME TO s");
    assertThat(error(run(REFRESH, tasks[1]))).contains("goes further than the source's");
  }

  @Test
  void aRenamedColumnIsNotTakenForANewOne() {
    SqlTask mirror =
        Task.sql("m", Mode.MERGE)
            .query("FROM changes('s')")
            .key("id")
            .mergeSchema()
            .property("delta.columnMapping.mode", "name");
    sql(
        "ALTER TABLE s SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name'); ALTER TABLE s ADD COLUMN v INT; UPDATE s SET v = id");
    lake.run(mirror).orThrow();
    sql("ALTER TABLE s RENAME COLUMN v TO u; ALTER TABLE s ADD COLUMN w INT");

    assertThat(error(lake.run(mirror))).contains("Column v of dbo.s is now called u");
    sql("ALTER TABLE m RENAME COLUMN v TO u");
    lake.run(mirror).orThrow();
    assertThat(ids("m")).isEqualTo(ids("s"));
  }

  @Test
  void aMergeStatementFollowsChanges() throws IOException {
    sql("CREATE TABLE m (id INT)");
    Task script =
        Task.script(
            Files.writeString(
                lake.folder().resolve("m.sql"),
                """
        MERGE INTO m USING changes('s') c ON m.id = c.id
        WHEN MATCHED AND c._change_type = 'delete' THEN DELETE
        WHEN NOT MATCHED THEN INSERT VALUES (c.id)"""));
    lake.run(script).orThrow();
    sql("DELETE FROM s WHERE id = 1; DELETE FROM m WHERE id = 2");
    lake.run(script).orThrow();

    assertThat(ids("m")).isEmpty();
  }

  @Test
  void overlappingRunsTakeEachChangeOnce() {
    IntStream.range(3, 23)
        .parallel()
        .forEach(
            id -> {
              sql("INSERT INTO s VALUES (" + id + ")");
              lake.run(COPY).orThrow();
            });

    assertThat(ids("copied")).isEqualTo(ids("s"));
  }

  @Test
  void aRenamedAppendDoesNotRepeatItsRows() {
    lake.run(COPY).orThrow();

    assertThat(
            error(
                lake.run(Task.sql("copied__daily", Mode.APPEND).query(COPY.query().orElseThrow()))))
        .contains("Task copied", "earlier name");
    assertThat(ids("copied")).containsExactly("1", "2");
  }

  @Test
  void twoStatementsCannotShareAnOffset() {
    RunResult result =
        lake.run(
            Task.java(
                "twice",
                task -> {
                  for (String query :
                      List.of(
                          "SELECT id FROM changes('s')", "SELECT -id AS id FROM changes('s')")) {
                    task.sql(query).write().mode(Mode.APPEND).saveAsTable("t");
                  }
                  return Outcome.success();
                }));

    assertThat(error(result)).contains("would get none of them");
  }

  @Test
  void itIsRefusedWhereNoCommitCouldNoteIt() {
    assertThatThrownBy(() -> lake.rows("FROM changes('s')")).hasMessageContaining("table_changes");
    assertThatThrownBy(() -> lake.append("t", "FROM changes('s')"))
        .hasMessageContaining("table_changes");
    assertThatThrownBy(() -> sql("CREATE VIEW gold.v AS FROM changes('s')"))
        .hasMessageContaining("depends on the task");
  }

  @Test
  void aMacroOfThatNameWins() {
    sql("CREATE MACRO changes(x) AS TABLE SELECT 7 AS id");
    lake.run(COPY).orThrow();

    assertThat(ids("copied")).containsExactly("7");
  }

  @Test
  void aPlanKnowsItsSourceAndColumns() {
    Plan plan =
        lake.con()
            .plan(Pipeline.of(List.of(Task.sql("s", Mode.APPEND).query("SELECT 3 AS id"), AUDIT)));

    assertThat(plan.tasks().get(1).reads()).containsExactly("dbo.s");
    assertThat(plan.tasks().get(1).findings()).isEmpty();
  }

  @Test
  void stagedVersionsThatAreFollowedCannotBeMoved() {
    Task load = Task.sql("s", Mode.APPEND).query("SELECT 3 AS id");
    Task rival = lake.rival("INSERT INTO s VALUES (4)");
    assertThat(
            error(lake.con().run(Pipeline.of(List.of(load, COPY, rival)).publish(Publish.AT_END))))
        .contains("Nothing was published");
    lake.con().run(Pipeline.of(List.of(load, COPY)).publish(Publish.AT_END)).orThrow();
    lake.run(COPY).orThrow();

    assertThat(ids("copied")).containsExactly("1", "2", "3", "4");
  }
}
