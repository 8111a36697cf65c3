package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tealrun.RunResult.Publishing;
import io.tealrun.TableDifference.Kind;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DryRunTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private RunResult dry(Task... tasks) {
    return lake.con().run(Pipeline.of(List.of(tasks)).named("p"), RunOptions.DEFAULTS.dryRun());
  }

  private static SqlTask overwrite(String table, String query) {
    return Task.sql(table, Mode.OVERWRITE).query(query);
  }

  private Task script(String sql) throws IOException {
    return Task.script(Files.writeString(lake.folder().resolve("s.sql"), sql));
  }

  private TableDifference only(Task task) {
    List<TableDifference> differences = dry(task).orThrow().differences();
    assertThat(differences).hasSize(1);
    assertThat(differences.get(0).problem()).isEmpty();
    return differences.get(0);
  }

  @Test
  void valuesAreComparedExactly() {
    String row =
        "SELECT %s::DOUBLE AS d, 'NaN'::FLOAT AS nan, {s: ['%s']} AS n, MAP {'k': 1.5} AS m, '\\xFF'::BLOB AS b, {a: 1}::VARIANT AS gain, NULL::DATE AS net FROM range(2)";
    lake.overwrite("t", row.formatted("0", "a"));
    lake.con().sql("SET default_collation = 'nocase'");

    assertThat(only(overwrite("t", row.formatted("0", "a"))).rows()).contains(ChangedRows.NONE);
    assertThat(only(overwrite("t", row.formatted("'-0.0'", "a"))).rows())
        .contains(new ChangedRows(2, 0, 2));
    assertThat(only(overwrite("t", row.formatted("0", "A"))).rows())
        .contains(new ChangedRows(2, 0, 2));
  }

  @Test
  void aUniqueCheckOrAStatementPairsRows() throws IOException {
    lake.overwrite("t", "SELECT range AS id, 'old' AS v FROM range(4)");

    TableDifference found =
        only(
            overwrite("t", "SELECT range AS id, if(id = 2, 'new', 'old') AS v FROM range(1, 6)")
                .check(Check.unique("ID")));
    assertThat(found.rows()).contains(new ChangedRows(2, 1, 1));
    assertThat(found.key()).containsExactly("id");
    assertThat(found.examples().orElseThrow())
        .containsPattern("(?s)- +│ +2 │ old.*\\+ +│ +2 │ new");
    assertThat(
            only(script(
                    "UPDATE t SET v = if(id = 0, v, 'new') WHERE id < 3; DELETE FROM t WHERE id = 3"))
                .rows())
        .contains(new ChangedRows(0, 2, 1));
  }

  @Test
  void schemaChangesAreListed() throws IOException {
    lake.con()
        .sql("SELECT range AS id, 'x' AS a, 1 AS b FROM range(3)")
        .write()
        .mode(Mode.OVERWRITE)
        .property("delta.columnMapping.mode", "name")
        .saveAsTable("t");

    TableDifference altered =
        only(
            script(
                "ALTER TABLE t RENAME a TO z; ALTER TABLE t DROP b; ALTER TABLE t ADD b DATE; ALTER TABLE t ADD CONSTRAINT c CHECK (id >= 0); DELETE FROM t WHERE id = 1"));
    assertThat(altered.schemaChanges())
        .containsExactly(
            "drop column b",
            "rename column a to z",
            "add column b DATE",
            "set delta.constraints.c = `id` >= 0");
    assertThat(altered.rows()).contains(new ChangedRows(0, 0, 1));

    TableDifference narrowed =
        only(
            overwrite("t", "SELECT (id * 2)::TINYINT AS id, a, NULL::INT AS c FROM t")
                .partitionBy("a"));
    assertThat(narrowed.schemaChanges())
        .containsExactly(
            "drop column b",
            "change column id from BIGINT to TINYINT",
            "add column c INTEGER",
            "partition by a");
    assertThat(narrowed.rows()).contains(new ChangedRows(1, 0, 1));
  }

  @Test
  void aFailedOneShowsHowFarItGot() throws IOException {
    lake.con().sql("CREATE VIEW gold.a AS SELECT 1 AS x; CREATE VIEW gold.b AS SELECT 1 AS x");
    RunResult result =
        dry(
            overwrite("t", "SELECT 'secret <b>' AS x"),
            script(
                "CREATE OR REPLACE VIEW gold.a AS FROM t; DROP VIEW gold.b; CREATE VIEW gold.c AS FROM t"),
            overwrite("u", "FROM t").check(Check.minRows(2)));

    assertThat(result.succeeded()).isFalse();
    assertThat(result.publishing()).isEqualTo(Publishing.DRY_RUN);
    assertThat(result.tasks().get(0).version()).isEmpty();
    assertThat(result.differences())
        .extracting(TableDifference::name, TableDifference::kind)
        .containsExactly(
            tuple("dbo.t", Kind.NEW_TABLE),
            tuple("gold.a", Kind.CHANGED_VIEW),
            tuple("gold.b", Kind.DROPPED_VIEW),
            tuple("gold.c", Kind.NEW_VIEW));
    assertThat(Json.parse(result.toJson()).at("/differences/0/rows_added").asLong()).isEqualTo(1);
  }

  @Test
  void theReportShowsRowsOnlyWhenAsked() throws IOException {
    RunResult result = dry(overwrite("t", "SELECT reverse('>b< neddih') AS x"));
    Path page = lake.folder().resolve("r.html");

    RunReport.to(page).write(result);
    assertThat(Files.readString(page))
        .contains("This was a dry run", "dbo.t", "Rows staged")
        .doesNotContain("hidden &lt;", "Rows written", "<dt>Version");
    RunReport.to(page).withRows().write(result);
    assertThat(Files.readString(page)).contains("hidden &lt;b&gt;");
  }

  @Test
  void onlyWhatCouldChangeAFileIsRefused() throws IOException {
    Path database = lake.folder().resolve("d.duckdb");
    lake.con()
        .sql(
            "ATTACH '"
                + database
                + "' AS d; CREATE TABLE d.t AS SELECT 1 AS x; CREATE SEQUENCE d.q; DETACH d");
    byte[] stored = Files.readAllBytes(database);
    dry(script(
            "ATTACH '"
                + database
                + "' AS d; SET checkpoint_threshold = '1GB'; FROM query('SELECT 1'); CREATE TABLE t AS FROM d.t"))
        .orThrow();

    for (String sql :
        List.of(
            "INSERT INTO d.t VALUES (2)",
            "CREATE TABLE d.u AS SELECT 1",
            "DROP TABLE d.t",
            "CREATE INDEX i ON d.t (x)",
            "CREATE SCHEMA d.s",
            "SELECT nextval('d.q')",
            "ALTER TABLE d.t ADD y INT",
            "COPY (SELECT 1) TO 'out.csv'",
            "ATTACH '" + lake.folder().resolve("new.duckdb") + "'")) {
      assertThatThrownBy(() -> dry(script(sql)).orThrow(), sql)
          .hasMessageContaining("this is a dry run");
    }
    lake.con().sql("DETACH d");
    assertThat(database).hasBinaryContent(stored);
    assertThatThrownBy(
            () ->
                dry(Task.java(
                        "j",
                        task -> {
                          assertThat(task.isDryRun()).isTrue();
                          task.files().writeString("a.txt", "a");
                          return Outcome.success();
                        }))
                    .orThrow())
        .hasMessageContaining("this is a dry run");
  }

  @Test
  void unpublishedValuesReachNoLaterWrite() throws IOException {
    lake.overwrite("t", "SELECT 1 AS x");
    lake.con().sql("CREATE TEMP TABLE earlier AS FROM t");
    Task script =
        script(
            "SET threads = 2; CREATE OR REPLACE TEMP TABLE empty (x INT); CREATE OR REPLACE MACRO one() AS 1; INSERT INTO t VALUES (2); CREATE TEMP TABLE kept AS FROM t; SET VARIABLE top = (SELECT max(x) FROM kept); CREATE OR REPLACE TABLE u AS SELECT getvariable('top') AS top");
    dry(script).orThrow();

    assertThatThrownBy(() -> lake.overwrite("u", "FROM kept"))
        .isInstanceOf(TableNotFoundException.class);
    assertThatThrownBy(() -> lake.overwrite("u", "SELECT getvariable('top') AS top"))
        .hasMessageContaining("did not publish");
    assertThat(lake.overwrite("u", "FROM earlier").rowsWritten()).isEqualTo(1);

    lake.con().run(Pipeline.of(List.of(script)).publish(Publish.AT_END)).orThrow();
    assertThat(lake.rows("SELECT x + getvariable('top') FROM kept ORDER BY 1"))
        .containsExactly("3", "4");
  }
}
