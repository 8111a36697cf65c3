package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Where table_changes and Spark's time travel can stand, and what they count as. */
class TableChangesUsesTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.append("t", "SELECT 0 AS id");
    lake.append("t", "SELECT 1 AS id");
  }

  private List<Integer> ids(String script) {
    return lake.con().sql(script).list(Integer.class);
  }

  @Test
  void argumentsAreEvaluatedWhereverTheCallIs() {
    for (String script :
        List.of(
            "SELECT id FROM table_changes('test.DBO.' || 't', 2 - 1)",
            "SELECT c.id FROM t JOIN table_changes('t', 1) c USING (id) ANTI JOIN table_changes('t', 0, 0) USING (id)",
            "SELECT id FROM table_changes_by_path('" + lake.tableFolder("t") + "', 1)",
            "CREATE MACRO since(name, v) AS TABLE FROM table_changes(name, v); SELECT id FROM since('t', 1)",
            "SET VARIABLE v = 0; CREATE VIEW news AS FROM table_changes('t', getvariable('v'));"
                + " SET VARIABLE v = 1; SELECT id FROM news",
            "SELECT id FROM query('FROM table_changes(''t'', 1)')",
            "CREATE TABLE u AS FROM t; DELETE FROM u WHERE id IN (SELECT id FROM table_changes('t', 0, 0)); FROM u",
            "CREATE TABLE m AS FROM t LIMIT 0; MERGE INTO m USING table_changes('t', $v) c ON m.id = c.id"
                + " WHEN NOT MATCHED THEN INSERT VALUES (c.id); FROM m")) {
      assertThat(ids(script)).as(script).containsExactly(1);
    }
    Tealrun reader = lake.connect(builder -> builder.readOnly());
    assertThat(reader.sql("SELECT id FROM table_changes('t', ?)", 1).list(Integer.class))
        .containsExactly(1);
  }

  @Test
  void errorsNameTheirLine() {
    assertThatThrownBy(() -> ids("SELECT 1\nFROM table_changes('t', 0),\ntable_changes('tt', 0)"))
        .isInstanceOf(TableNotFoundException.class)
        .hasMessageStartingWith("SQL:3: Table tt does not exist.");
    assertThatThrownBy(() -> ids("CREATE TEMP TABLE x AS FROM t; FROM table_changes('x', 0)"))
        .hasMessageContaining("needs a lakehouse table");
    assertThatThrownBy(() -> ids("FROM t VERSION\nAS OF\n0 AS\nold\nWHERE nothing"))
        .hasMessageStartingWith("SQL:5:");
    assertThatThrownBy(() -> ids("SELECT 1\nFROM t VERSION AS OF 7"))
        .hasMessageStartingWith("SQL:2:");
  }

  @Test
  void aUsersMacroWins() {
    String macro = "CREATE MACRO table_changes(a, b) AS TABLE SELECT b AS id; ";
    String query = "FROM table_changes('t', 7)";
    lake.run(lake.task("own", Mode.OVERWRITE, macro + query)).orThrow();

    assertThat(ids("FROM own")).containsExactly(7);
    assertThat(ids(macro + query)).containsExactly(7);
    assertThat(Lineage.of(macro + "CREATE TABLE u AS " + query).producing("u").get(0).sources())
        .isEmpty();
  }

  @Test
  void itIsAReadOfItsTable() {
    Pipeline pipeline =
        Pipeline.of(
                List.of(
                    lake.task("fresh", Mode.OVERWRITE, "SELECT 1 AS n"),
                    lake.task("a", Mode.OVERWRITE, "SELECT n FROM table_changes('fresh', 0)"),
                    lake.task("b", Mode.OVERWRITE, "SELECT id FROM table_changes('t', 1)")))
            .named("nightly");
    Plan plan = lake.con().plan(pipeline);
    assertThat(plan.tasks()).flatMap(PlannedTask::findings).isEmpty();
    assertThat(plan.tasks()).map(PlannedTask::stage).containsExactly(0, 1, 0);
    assertThat(plan.tasks().get(2).reads()).containsExactly("dbo.t");

    RunOptions changed = RunOptions.DEFAULTS.changedOnly();
    lake.con().run(pipeline, changed).orThrow();
    lake.con().run(pipeline, changed).orThrow();
    assertThat(lake.con().history("b")).hasSize(1);
    lake.append("t", "SELECT 2 AS id");
    lake.con().run(pipeline, changed).orThrow();
    assertThat(ids("FROM b ORDER BY 1")).containsExactly(1, 2);
  }

  @Test
  void aWriteDependsOnEveryRowThatItsChangesCouldHaveHad() {
    ids(
        "CREATE TEMP TABLE x AS SELECT id FROM table_changes('t', 1) UNION ALL FROM t WHERE id < 0; SELECT 1");
    lake.connect(builder -> builder).sql("INSERT INTO t VALUES (5)").toTable(1);

    assertThatThrownBy(() -> ids("INSERT INTO t FROM x"))
        .isInstanceOf(ConcurrentWriteException.class);
  }

  @Test
  void sparksTimeTravelTakesAliasesAndExpressions() {
    for (String script :
        List.of(
            "FROM t VERSION AS OF 0",
            "SELECT t.id FROM dbo.t for system_version as of (1 - 1) WHERE true",
            "SELECT a.id FROM t VERSION AS OF 1 AS a JOIN t VERSION AS OF '0' b(n) ON a.id = b.n",
            "SELECT min(\"n w\".id) FROM range(1), t TIMESTAMP AS OF now() + INTERVAL 1 DAY \"n w\"",
            "SELECT min(id) FROM t TIMESTAMP AS OF TIMESTAMP '2999-01-01' LIMIT 1",
            "SET VARIABLE v = 0; CREATE VIEW old AS FROM t VERSION AS OF $v; FROM old",
            "FROM query('FROM t VERSION AS OF 0::INT')",
            "FROM (SELECT version AS of FROM (SELECT 0 AS version) version WHERE 't VERSION AS OF 1' > '')",
            "MERGE INTO t USING t VERSION AS OF 0 s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE; FROM t")) {
      assertThat(ids(script)).as(script).containsExactly(0);
    }
    assertThat(lake.con().sql("SELECT count(*) FROM t VERSION AS OF ? x", 1).list(Integer.class))
        .containsExactly(2);
    lake.run(
            lake.task("u", Mode.OVERWRITE, "FROM $schema.${name} VERSION AS OF $v o")
                .param("name", "t")
                .param("v", 1))
        .orThrow();
    assertThat(ids("FROM u")).hasSize(2);
    assertThatThrownBy(() -> ids("DELETE FROM t VERSION AS OF 0"))
        .isInstanceOf(QueryException.class);
  }
}
