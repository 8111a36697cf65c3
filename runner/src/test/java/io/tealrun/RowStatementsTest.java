package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What UPDATE, DELETE, TRUNCATE and MERGE return, refuse and read, and how they fit a pipeline. */
class RowStatementsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    sql("CREATE TABLE t (id INTEGER NOT NULL, v VARCHAR); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  }

  private Result sql(String sql) {
    return lake.con().sql(sql);
  }

  private List<String> rows() {
    return lake.rows("FROM t ORDER BY ALL");
  }

  private HistoryEntry latest() {
    return lake.con().history("t", 1).get(0);
  }

  private Pipeline script(String sql) throws IOException {
    return Pipeline.of(List.of(Task.script(Files.writeString(lake.folder().resolve("s.sql"), sql))))
        .named("s");
  }

  @Test
  void eachReportsItsRowsInItsResultAndInTheHistory() {
    assertThat(sql("UPDATE t SET v = v || '!'").value(Long.class)).isEqualTo(2);
    assertThat(latest().changedRows()).contains(new ChangedRows(0, 2, 0));
    assertThat(
            sql("""
                MERGE INTO t USING (VALUES (1, 'x'), (3, 'c'), (4, 'd')) AS s(id, v) USING (id)
                WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT
                WHEN NOT MATCHED BY SOURCE THEN DELETE""")
                .maps())
        .containsExactly(Map.of("Count", 4L, "Inserted", 2L, "Updated", 1L, "Deleted", 1L));
    assertThat(latest().changedRows()).contains(new ChangedRows(2, 1, 1));
    assertThat(lake.con().sql("DELETE FROM t WHERE v = ?", "c").value(Long.class)).isOne();
    assertThat(sql("TRUNCATE TABLE t").value(Long.class)).isEqualTo(2);

    assertThat(lake.con().history("t", 4))
        .map(entry -> entry.operation().orElseThrow() + " " + entry.rows().orElseThrow())
        .containsExactly("TRUNCATE 2", "DELETE 1", "MERGE 4", "UPDATE 2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET v = 'x' WHERE id = 9",
        "DELETE FROM t WHERE NULL",
        "MERGE INTO t USING (FROM t) AS s USING (id) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT",
        "MERGE INTO t USING (FROM t LIMIT 0) AS s USING (id) WHEN MATCHED THEN DELETE"
      })
  void oneThatChangesNoRowCommitsNothing(String statement) throws IOException {
    List<Path> before = lake.contents("t");
    sql(statement);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          UPDATE t SET v = u.v FROM (VALUES (1, 'x'), (1, 'y')) u(id, v) WHERE u.id = t.id | More than one source row would change 1 row
          MERGE INTO t USING (VALUES (1, 'a'), (1, 'y')) u(id, v) USING (id) WHEN MATCHED THEN UPDATE | More than one source row
          MERGE INTO t USING range(9) ON id = range WHEN MATCHED AND id = 2 THEN ERROR concat('id ', id) | WHEN MATCHED: id 2
          UPDATE t SET id = NULL WHERE id = 2 | id is NOT NULL
          UPDATE t SET id = id + 0.5 | cannot hold
          UPDATE t SET id = sum(id) | aggregate functions are not allowed
          UPDATE t SET w = 1 | not found
          UPDATE t SET v = 'x', v = 'y' | Multiple assignments
          MERGE INTO t USING (SELECT 5 AS n) ON id = n WHEN NOT MATCHED THEN INSERT (v) VALUES ('x') | id is NOT NULL
          MERGE INTO t USING range(3) a JOIN range(3) b USING (range) ON id = range WHEN MATCHED THEN DELETE | in a subquery
          DELETE FROM t WHERE id = 1 LIMIT 1 | syntax error
          DELETE FROM t WHERE rowid = 0 | rowid
          MERGE INTO t USING range(3) ON id = range AND random() < 0.5 WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (range, 'x') | both matched and not
          DELETE FROM t USING (SELECT 2 AS k) WHERE id = #3 | by its name
          MERGE INTO t USING (SELECT 2 AS k) ON #1 = k WHEN NOT MATCHED THEN INSERT VALUES (k, 'x') | by its name
          TRUNCATE t CASCADE | CASCADE cannot be used
          EXPLAIN ANALYZE DELETE FROM t | cannot be explained
          DELETE FROM absent | dbo.absent does not exist
          DELETE FROM | SQL:1
          """)
  void aBadOneChangesNothing(String statement, String message) throws IOException {
    List<Path> before = lake.contents("t");
    assertThatThrownBy(() -> sql(statement))
        .isInstanceOf(TealrunException.class)
        .hasMessageContaining(message);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @Test
  void anErrorNamesTheLineOfTheMistake() {
    assertThatThrownBy(() -> sql("SELECT 1;\nUPDATE t\nSET v = 'x'\nWHERE nothing = 1"))
        .hasMessageStartingWith("SQL:4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE dbo.t SET v = 'x' WHERE dbo.t.id = 1",
        "CREATE TABLE raw.u AS SELECT 1 AS id, 'x' AS v; MERGE INTO dbo.t USING raw.u ON dbo.t.id = raw.u.id AND now() > '2000-01-01' WHEN MATCHED THEN UPDATE SET v = raw.u.v WHEN NOT MATCHED THEN INSERT",
        "WITH c AS (SELECT #1 AS k FROM range(2)) UPDATE t SET v = 'x' FROM c WHERE k = id",
        "update test.dbo.T as \"the t\" set V = 'x' -- why\n where \"the t\".id is not distinct from 1",
        "UPDATE t SET v = 'x' WHERE to_json(t) = '{\"id\":1,\"v\":\"a\"}'",
        "UPDATE t SET v = s.from FROM (SELECT 'x' AS \"from\") s WHERE id = 1",
        "UPDATE t SET v = 'x' WHERE id = (SELECT min(id) FROM t AT (VERSION => 1))",
        "CREATE MACRO one() AS 1; SET VARIABLE x = 'x'; UPDATE t SET v = $x WHERE id = one()",
        "MERGE INTO t USING (SELECT 'A' COLLATE nocase AS k) s ON s.k = t.v WHEN MATCHED THEN UPDATE SET v = 'x'",
        "MERGE INTO t USING (SELECT '01' AS k) s ON t.id = s.k::INT WHEN MATCHED THEN UPDATE SET v = 'x'",
        "MERGE INTO t USING (VALUES (1), (5000000000)) s(id) USING (id) WHEN MATCHED THEN UPDATE SET v = 'x'",
        "CREATE TEMP TABLE u AS SELECT 1 AS id; MERGE INTO t USING u ON u.id = t.id WHEN MATCHED AND CASE WHEN t.id > 0 THEN true END THEN UPDATE SET v = 'x'",
        "WITH c AS (SELECT 1 AS id) MERGE INTO t USING c ON c.id = t.id AND hash(t) = hash({id: 1, v: 'a'}) WHEN MATCHED THEN UPDATE SET v = 'x'"
      })
  void namesMeanWhatTheyDoInDuckDb(String statement) {
    sql(statement);
    assertThat(rows()).containsExactly("1|x", "2|b");
  }

  @Test
  void aChangeOfLetterCaseOrOfTheSignOfZeroIsAChange() {
    sql(
        "CREATE TABLE u AS SELECT 1 AS id, 'a' AS v, 0::DOUBLE AS x, ['a'] AS l; SET default_collation = 'nocase'");
    for (String change : List.of("v = 'A'", "x = '-0'::DOUBLE", "l = ['A']")) {
      sql(
          "MERGE INTO u USING (SELECT 1 AS id) s USING (id) WHEN MATCHED THEN UPDATE SET "
              + change);
    }
    assertThat(lake.rows("FROM u")).containsExactly("1|A|-0.0|[A]");
  }

  @Test
  void aFilesValuesAreStoredAsTypedOrRefused() throws IOException {
    Path same = Files.writeString(lake.folder().resolve("same.csv"), "id,v\n1,1.10\n");
    Path other = Files.writeString(lake.folder().resolve("other.csv"), "id,ver\n2,2.20\n");

    sql(
        "MERGE INTO t USING '%s' ON same.id = t.id WHEN MATCHED THEN UPDATE BY NAME"
            .formatted(same));
    for (String statement :
        List.of(
            "UPDATE t SET v = s.ver FROM '%s' s WHERE s.id = t.id",
            "MERGE INTO t USING '%s' s USING (id) WHEN MATCHED THEN UPDATE",
            "CREATE TEMP TABLE s AS FROM '%s'; UPDATE t SET v = (SELECT ver FROM s) WHERE id = 2")) {
      assertThatThrownBy(() -> sql(statement.formatted(other)), statement)
          .hasMessageContainingAll("2.20", "types");
    }

    assertThat(rows()).containsExactly("1|1.10", "2|b");
  }

  @Test
  void aMergeReadsItsSourceOnce() {
    sql("INSERT INTO t SELECT range, 'old' FROM range(3, 500)");
    sql(
        """
        MERGE INTO t USING (SELECT range AS id FROM range(1000) ORDER BY random() LIMIT 300) s USING (id)
        WHEN MATCHED THEN UPDATE SET v = 'new' WHEN NOT MATCHED THEN INSERT VALUES (id, 'new')
        WHEN NOT MATCHED BY SOURCE THEN DELETE""");
    assertThat(lake.rows("SELECT v, count(*), count(DISTINCT id) FROM t GROUP BY v"))
        .containsExactly("new|300|300");
  }

  @Test
  void returningGivesTheRows() {
    assertThat(sql("UPDATE t SET v = 'x' WHERE id = 1 RETURNING *").maps())
        .containsExactly(Map.of("id", 1, "v", "x"));
    assertThat(
            sql("MERGE INTO t USING range(2, 4) ON id = range WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (range, 'c') RETURNING merge_action || ' ' || t.v")
                .list(String.class))
        .containsExactlyInAnyOrder("DELETE b", "INSERT c");
    assertThat(sql("DELETE FROM t USING range(2) RETURNING v").list(String.class))
        .containsExactlyInAnyOrder("x", "c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "p = 0",
        "p NOT IN (1, 2)",
        "id < 10",
        "id < 10 OR day IS NULL",
        "p < 2 AND id < 10",
        "id BETWEEN 0 AND 9",
        "id >= 0 AND id < 10",
        "day = '2024-01-01'",
        "day IN ('2024-01-01', '2023-01-01')",
        "p = 0 AND id < 50"
      })
  void aFileThatGoesWholeIsNotOpened(String condition) throws IOException {
    sql("SELECT range AS id, range // 10 AS p, DATE '2024-01-01' + p::INT AS day FROM range(30)")
        .write()
        .mode(Mode.OVERWRITE)
        .partitionBy("p")
        .saveAsTable("u");
    for (Path file : lake.contents("u")) {
      if (file.toString().matches(".*p=0/.*parquet")) {
        Files.delete(file);
      }
    }
    assertThat(sql("DELETE FROM u WHERE " + condition).value(Long.class)).isEqualTo(10);
    assertThat(lake.rows("SELECT min(id), count(*) FROM u")).containsExactly("10|20");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET v = 'x' WHERE id = 7",
        "DELETE FROM t WHERE id = 7",
        "MERGE INTO t USING (SELECT 7 AS k) ON k = id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (k, 'x')"
      })
  void aFileThatCannotMatchIsNotOpened(String statement) throws IOException {
    Path first =
        lake.tableFolder("t").resolve(lake.actions("t", 1, "add").get(0).get("path").asText());
    sql("INSERT INTO t VALUES (7, 'g'), (8, 'h')");
    Files.delete(first);
    assertThat(sql(statement).maps().get(0)).containsEntry("Count", 1L);
  }

  @Test
  void truncateFreesBatchesAndDeleteDoesNot() {
    Supplier<WriteResult> load =
        () -> sql("SELECT 3 AS id").write().mode(Mode.APPEND).batchId("b").saveAsTable("t");
    assertThat(load.get().committed()).isTrue();
    sql("DELETE FROM t");
    assertThat(load.get().committed()).isFalse();
    sql("TRUNCATE t");
    assertThat(load.get().committed()).isTrue();
  }

  @Test
  void aResumedScriptDoesNotRepeatAnUpdate() throws IOException {
    Pipeline pipeline =
        script("UPDATE t SET id = id + 10; INSERT INTO t FROM later; DELETE FROM t WHERE id = 11");
    RunResult broken = lake.con().run(pipeline);
    assertThat(broken.tasks().get(0).changedRows()).contains(new ChangedRows(0, 2, 0));
    assertThat(broken.succeeded()).isFalse();
    sql("CREATE TABLE later AS SELECT 5 AS id, 'e' AS v");

    lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();

    assertThat(rows()).containsExactly("5|e", "12|b");
  }

  @Test
  void aPlanOrdersAndChecksThemAndChangesNothing() throws IOException {
    List<PlannedTask> tasks =
        lake.con()
            .plan(
                script("CREATE TABLE u AS FROM t; DELETE FROM t WHERE id = 1; UPDATE u SET w = 1"))
            .tasks();
    assertThat(tasks.get(1).after()).containsExactly(0);
    assertThat(tasks.get(1).findings()).isEmpty();
    assertThat(tasks.get(2).findings()).map(Finding::kind).containsExactly(Finding.Kind.ERROR);
    assertThat(rows()).hasSize(2);
  }

  @Test
  void aTemporaryTableThatAJavaTaskMakesIsChangedToo() throws IOException {
    Path script = Files.writeString(lake.folder().resolve("s.sql"), "DELETE FROM w WHERE id = 1");
    lake.run(
            Task.java(
                "make",
                task -> {
                  task.sql("CREATE TEMP TABLE w AS FROM t");
                  return Outcome.success();
                }),
            Task.script(script))
        .orThrow();
    assertThat(lake.rows("FROM w")).containsExactly("2|b");
  }

  @Test
  void temporaryTablesAreStillDuckDbsOwn() {
    sql("CREATE TEMP TABLE w AS FROM t; DELETE FROM w WHERE id = 1; UPDATE temp.w SET v = 'x'");
    assertThat(lake.rows("FROM w")).containsExactly("2|x");
    assertThat(rows()).hasSize(2);
  }
}
