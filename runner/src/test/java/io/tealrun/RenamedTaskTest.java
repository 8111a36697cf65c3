package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A task under a new name never takes its changes or batches a second time. */
class RenamedTaskTest {
  private static final RunOptions REFRESH = RunOptions.DEFAULTS.fullRefresh();
  private static final String ALL = "SELECT id FROM changes('s')";
  private static final String ONE_PARITY = ALL + " WHERE id % 2 = $parity";

  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void makeSource() {
    sql("CREATE TABLE s AS FROM (VALUES (1), (2)) v(id)");
  }

  private void sql(String script) {
    lake.con().sql(script);
  }

  private static SqlTask append(String name, String query) {
    return Task.sql(name, Mode.APPEND).table("t").query(query);
  }

  private static SqlTask batch(String name, int id) {
    return append(name, "SELECT " + id + " AS id").batchId("b" + id);
  }

  private void run(Task... tasks) {
    run(RunOptions.DEFAULTS, tasks);
  }

  private void run(RunOptions options, Task... tasks) {
    lake.con().run(Pipeline.of(List.of(tasks)).named("p"), options).orThrow();
  }

  private void assertRefused(String cure, Task... tasks) {
    assertThatThrownBy(() -> run(tasks)).hasMessageContaining(cure);
  }

  private void assertIds(String ids) {
    assertThat(String.join(" ", lake.rows("FROM t ORDER BY id"))).isEqualTo(ids);
  }

  @Test
  void aMovedTaskKeepsItsOffsetAlsoWhenItIsMovedBack() {
    run(append("load", ALL));
    run(append("staging/load", ALL));
    sql("INSERT INTO s VALUES (3)");
    run(append("staging/load", ALL + " WHERE id > 0"));
    run(append("load", ALL + " WHERE id > 0"));
    assertIds("1 2 3");

    run(REFRESH, append("load", ALL));
    assertIds("1 2 3");
  }

  @Test
  void aTaskWithANewNameAndNewSqlHasToSayWhichItIs() throws IOException {
    run(append("old", ALL));
    sql("INSERT INTO s VALUES (3)");
    SqlTask edited = append("new", ALL + " WHERE id > 0");
    assertRefused("renamed_from: old", edited);
    assertRefused("renamed_from: old", edited.renamedFrom("mistyped"));
    assertRefused("still has a task old", edited.renamedFrom("old"), append("old", ALL));

    String yaml = "tasks: [{sql: new, table: t, mode: append, renamed_from: old, query: \"%s\"}]";
    lake.con()
        .run(
            PipelineFile.load(
                    Files.writeString(lake.folder().resolve("p.yaml"), yaml.formatted(ALL)))
                .pipeline())
        .orThrow();
    run(edited);
    assertIds("1 2 3");
  }

  @Test
  void aRenamedMergeMissesNoDelete() {
    run(Task.sql("t__old", Mode.MERGE).query("FROM changes('s')").key("id"));
    sql("DELETE FROM s WHERE id = 1");
    SqlTask edited = Task.sql("t__new", Mode.MERGE).query("SELECT * FROM changes('s')").key("id");

    assertRefused("renamed_from: t__old", edited);
    run(edited.renamedFrom("t__old"));
    assertIds("2");
  }

  @Test
  void aSecondFollowerIsListedOrDeclared() {
    SqlTask odd = append("odd", ONE_PARITY).param("parity", 1);
    SqlTask even = append("even", ONE_PARITY).param("parity", 0);
    SqlTask negative = append("negative", "SELECT -id AS id FROM changes('s')");
    run(odd);
    run(RunOptions.DEFAULTS.select("even"), odd, even);

    assertRefused("alongside: even", negative.alongside("odd"));
    run(negative.alongside("odd", "even"));
    assertIds("-2 -1 1 2");
  }

  @Test
  void aLoopIsAddedAndRemoved() {
    run(append("load", ONE_PARITY).param("parity", 1));
    sql("INSERT INTO s VALUES (3)");
    run(append("load", ONE_PARITY).forEach("parity", List.of(1, 0)));
    assertIds("1 2 3");

    sql("INSERT INTO s VALUES (4)");
    assertRefused("renamed_from: load", append("load", ALL));
    run(append("load", ALL).renamedFrom("load"));
    assertIds("1 2 3 4");

    assertRefused(
        "TRUNCATE",
        append("load", ONE_PARITY).renamedFrom("load").forEach("parity", List.of(1, 0)));
    assertIds("1 2 3 4");
  }

  @Test
  void iterationsThatAreAtDifferentVersionsAreNotJoined() {
    run(append("load", ONE_PARITY).forEach("parity", List.of(1)));
    sql("INSERT INTO s VALUES (3)");
    run(append("load", ONE_PARITY).forEach("parity", List.of(0)));

    assertRefused("its earlier name and for_each", append("load", ALL).renamedFrom("load"));
  }

  private Task script(String name, String text) throws IOException {
    return Task.script(Files.writeString(lake.folder().resolve(name), text));
  }

  @Test
  void scriptsDoNotTakeEachOthersOffsets() throws IOException {
    String odd = "INSERT INTO t " + ALL + " WHERE id % 2 = 1;";
    String even = "INSERT INTO t " + ALL + " WHERE id % 2 = 0;";
    sql("CREATE TABLE t (id INT)");
    run(script("a.sql", odd));

    assertRefused("Task a.sql/t has taken", script("b.sql", even));
    run(script("a.sql", "DELETE FROM t WHERE id < 0;" + odd));
    sql("INSERT INTO s VALUES (5)");
    assertRefused(
        "would start from all rows", script("a.sql", "DELETE FROM t WHERE id < 0;" + even + odd));
    assertIds("1");
  }

  @Test
  void aRenamedTaskDoesNotLoadABatchAgain() {
    run(batch("old", 1), batch("old", 2));
    run(batch("staging/old", 3));
    assertRefused("renamed_from: old", batch("staging/old", 1));

    run(batch("staging/old", 1).renamedFrom("old"), batch("staging/old", 3).renamedFrom("old"));
    run(REFRESH, batch("staging/old", 1).renamedFrom("old"));
    assertRefused("renamed_from: old", batch("staging/old", 2));
    assertIds("1 2 3");

    sql("TRUNCATE t");
    run(batch("staging/old", 2));
    assertIds("2");
  }

  @Test
  void aSecondLoaderIsListedOrDeclaredOrHasTakenTurns() {
    run(batch("eu", 1), batch("us", 1));
    run(batch("eu", 2));
    run(batch("us", 2));

    assertRefused("alongside: eu", batch("asia", 2));
    run(batch("asia", 2).alongside("eu", "us"));
    assertIds("1 1 2 2 2");
  }

  @Test
  void tasksThatEachHaveAFileAndOtherSqlEachLoadABatch() {
    lake.run(lake.task("t__A", Mode.APPEND, "SELECT 1 AS id").batchId("day")).orThrow();
    lake.run(lake.task("t__b", Mode.APPEND, "SELECT 2 AS id").batchId("day")).orThrow();
    run(append("t__c", "SELECT 3 AS id").batchId("day"));

    assertRefused("renamed_from: t__c", append("t__d", "SELECT 4 AS id").batchId("day"));
    assertRefused("renamed_from: t__a", append("t__a2", "SELECT 1 AS id").batchId("day"));
    assertIds("1 2 3");
  }

  @Test
  void aTaskThatIsRenamedAndEditedWithItsPipelineDoesNotLoadABatchAgain() {
    run(append("a", "SELECT 1 AS id").batchId("day"));
    Pipeline renamed =
        Pipeline.of(List.of(append("b", "SELECT 2 AS id").batchId("day"))).named("q");

    assertThatThrownBy(() -> lake.con().run(renamed).orThrow())
        .hasMessageContaining("renamed_from: a");
    assertIds("1");
  }

  @Test
  void aTaskThatIsRenamedAndEditedDoesNotLoadABatchAgain() throws IOException {
    lake.run(lake.task("t__old", Mode.APPEND, "SELECT 1 AS id").batchId("day")).orThrow();
    Files.move(lake.folder().resolve("sql/t__old.sql"), lake.folder().resolve("sql/t__old.java"));
    SqlTask edited = lake.task("t__new", Mode.APPEND, "SELECT 1 AS id WHERE true").batchId("day");

    assertThatThrownBy(() -> lake.run(edited).orThrow())
        .hasMessageContaining("renamed_from: t__old");
    assertIds("1");
  }

  @Test
  void aChildsTaskIsKnownByTheChildsName() throws IOException {
    String yaml =
        "tasks: [{sql: %s, table: t, mode: append, batch_id: day, query: SELECT %s AS id}]";
    Path child = Files.writeString(lake.folder().resolve("c.yaml"), yaml.formatted("old", 1));
    run(Task.pipeline(child));
    Files.writeString(child, yaml.formatted("new", 2));

    assertThatThrownBy(() -> lake.con().run(PipelineFile.load(child).pipeline()).orThrow())
        .hasMessageContaining("renamed_from: old");
  }

  @Test
  void aFullRefreshReplacesTheLastLoadUnderAnyName() {
    run(append("a", "SELECT 1 AS id").batchId("day"));
    run(REFRESH, append("b", "SELECT 2 AS id").batchId("day").renamedFrom("a"));
    run(REFRESH, append("a", "SELECT 3 AS id").batchId("day").renamedFrom("b"));
    assertIds("3");
  }

  @Test
  void severalTasksAreRenamedAtOnce() {
    run(append("a", ONE_PARITY).param("parity", 1), append("b", ONE_PARITY).param("parity", 0));
    sql("INSERT INTO s VALUES (3), (4)");
    run(append("x", ONE_PARITY).param("parity", 1), append("y", ONE_PARITY).param("parity", 0));
    assertIds("1 2 3 4");
  }

  @Test
  void aLoopIsRenamed() {
    run(append("old", ONE_PARITY).forEach("parity", List.of(0, 1)));
    sql("INSERT INTO s VALUES (3), (4)");
    Task renamed = append("new", ONE_PARITY).renamedFrom("old").forEach("parity", List.of(0, 1));
    run(renamed);
    assertIds("1 2 3 4");

    run(REFRESH, renamed);
    assertIds("1 2 3 4");
  }

  @Test
  void eachPartOfASplitTaskGoesOnFromItsOffset() {
    run(append("both", ALL));
    sql("INSERT INTO s VALUES (3), (4)");
    SqlTask odd = append("odd", ONE_PARITY).param("parity", 1).renamedFrom("both");
    SqlTask even = append("even", ONE_PARITY).param("parity", 0).renamedFrom("both");
    run(RunOptions.DEFAULTS.select("odd"), odd, even);
    run(odd, even);
    assertIds("1 2 3 4");

    run(REFRESH, odd, even);
    assertIds("1 2 3 4");
  }
}
