package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private Result sql(String sql) {
    return lake.con().sql(sql);
  }

  private Pipeline script(String text, Map<String, String> params) throws IOException {
    return PipelineFile.load(Files.writeString(lake.folder().resolve("s.sql"), text), params)
        .pipeline();
  }

  @Test
  void insertsMatchColumnsAsSqlSays() {
    sql(
        """
        CREATE TABLE t (a INT NOT NULL, b DECIMAL(5, 2), "the day" DATE);
        INSERT INTO t VALUES (1, 1.5, '2024-01-31'), (2, NULL, NULL);
        INSERT INTO t SELECT 3 AS b, 4 AS a, NULL;
        INSERT INTO t (b, a) VALUES (6, 5);
        INSERT INTO dbo.t BY NAME SELECT 8 AS b, 7 AS a;
        WITH x AS (SELECT 9) INSERT INTO t (a) FROM x;
        WITH x AS (SELECT 10 AS n) INSERT INTO t (a) WITH y AS (FROM x) FROM y;
        """);

    assertThat(sql("INSERT INTO t (a) (SELECT count(*) + 4 FROM t)").value(Long.class))
        .isEqualTo(1);
    assertThat(lake.rows("FROM t"))
        .containsExactlyInAnyOrder(
            "1|1.50|2024-01-31",
            "2|NULL|NULL",
            "3|4.00|NULL",
            "5|6.00|NULL",
            "7|8.00|NULL",
            "9|NULL|NULL",
            "10|NULL|NULL",
            "11|NULL|NULL");
    assertThatThrownBy(() -> sql("INSERT INTO t (b) VALUES (1)")).hasMessageContaining("NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CREATE TABLE t AS SELECT 2 AS n                      | already exists
      INSERT INTO absent VALUES (1)                        | does not exist
      INSERT INTO t VALUES (1, 2)                          | each row has 2 values
      INSERT INTO t VALUES (1.5)                           | 1.5
      INSERT INTO t (m) VALUES (1)                         | m
      """)
  void aWriteThatDoesNotFitChangesNothing(String statement, String message) {
    sql("CREATE TABLE t AS SELECT 1 AS n");

    assertThatThrownBy(() -> sql(statement))
        .hasMessageStartingWith("SQL:1")
        .hasMessageContaining(message);
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING              | mode merge
      INSERT OR REPLACE INTO t VALUES (1)                          | mode merge
      INSERT INTO t VALUES (1) RETURNING n                         | RETURNING
      EXPLAIN INSERT INTO t VALUES (1)                             | Explain its query
      COPY t FROM 'x.csv'                                          | mode append
      DROP TABLE t; FROM t; CREATE TABLE t AS SELECT 2 AS n        | drops
      CREATE VIEW v AS FROM t; DROP TABLE t; CREATE TABLE t AS FROM v | drops
      CREATE TABLE u (n INT PRIMARY KEY)                           | PRIMARY would not be kept
      CREATE TABLE u (n INT DEFAULT 1)                             | DEFAULT would not be kept
      BEGIN                                                        | no transactions
      """)
  void isRefusedBeforeAnythingRuns(String statement, String message) throws IOException {
    Pipeline script = script("CREATE TABLE t AS SELECT 1 AS n;\n" + statement, Map.of());

    assertThatThrownBy(() -> lake.con().run(script))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageStartingWith("s.sql:2")
        .hasMessageContaining(message);
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void dropAndCreateAreOneOverwrite() {
    String script =
        "DROP TABLE IF EXISTS a; DROP TABLE IF EXISTS b;\nCREATE TABLE a AS SELECT %s AS b; CREATE TABLE b (m) AS SELECT b FROM a";
    sql(script.formatted("1"));
    SqlScript.split(script.formatted("2")).forEach(part -> sql(part.sql()));
    assertThatThrownBy(() -> sql(script.formatted("error('no')::INT")))
        .hasMessageStartingWith("SQL:2");
    sql("CREATE TABLE IF NOT EXISTS b AS SELECT 3 AS m");

    assertThat(lake.rows("SELECT b.m, a.b FROM a, b")).containsExactly("2|2");
    assertThat(lake.con().tables()).allSatisfy(table -> assertThat(table.version()).hasValue(1));
  }

  @Test
  void ofRacingCreatesOneWins() {
    List<CompletableFuture<Optional<String>>> racers =
        Stream.of("1", "2", "3", "4")
            .map(
                n ->
                    CompletableFuture.supplyAsync(
                            () -> sql("CREATE TABLE t AS SELECT " + n + " AS n"),
                            work -> new Thread(work).start())
                        .handle(
                            (won, error) ->
                                error == null ? Optional.of(n) : Optional.<String>empty()))
            .toList();
    List<String> winners = racers.stream().flatMap(racer -> racer.join().stream()).toList();

    assertThat(lake.rows("FROM t")).hasSize(1).isEqualTo(winners);
  }

  @Test
  void tempTablesAndAttachedDatabasesStayOutOfTheLakehouse() {
    sql("ATTACH '" + lake.folder().resolve("side.db") + "'; CREATE TABLE side.t AS SELECT 1 AS n");
    sql(
        "DROP TABLE IF EXISTS x; CREATE TEMP TABLE x AS FROM side.t; UPDATE x SET n = 2; INSERT INTO side.t FROM x");

    assertThat(lake.rows("FROM side.t")).containsExactly("1", "2");
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void aScriptRunsAsAPipelineAndResumes() throws IOException {
    Pipeline script =
        script(
            """
            \uFEFFCREATE TABLE a AS SELECT $n AS n;
            CREATE VIEW v AS FROM a;
            INSERT INTO a VALUES (2);
            CREATE TABLE audit.b AS FROM v UNION ALL FROM 'more.csv';
            SELECT sum(n) AS total FROM audit.b;
            """,
            Map.of("n", "40"));
    assertThat(lake.con().run(script).succeeded()).isFalse();
    Files.writeString(lake.folder().resolve("more.csv"), "n\n100\n");
    List<String> heard = new ArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void message(Task task, String text) {
            heard.add(text);
          }
        };

    RunResult result =
        lake.connect(builder -> builder.listener(listener))
            .run(script, RunOptions.DEFAULTS.parallel(4).resume());

    result.orThrow();
    assertThat(result.tasks())
        .extracting(TaskResult::name)
        .containsExactly("a", "create v", "a__2", "audit.b", "query");
    assertThat(heard).anyMatch(line -> line.contains("142"));
  }

  @Test
  void parallelStatementsWaitForWhatAViewReads() throws IOException {
    Pipeline script =
        script(
            "CREATE TABLE a AS SELECT 1 AS n; CREATE VIEW v AS FROM a; INSERT INTO a VALUES (2); CREATE TABLE b AS FROM v",
            Map.of());

    RunResult result = lake.con().run(script, RunOptions.DEFAULTS.parallel(4));

    assertThat(result.plan().tasks()).extracting(PlannedTask::stage).doesNotHaveDuplicates();
    assertThat(lake.rows("FROM b")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void changedOnlyRunsWhatAChangeReaches() throws IOException {
    String text =
        "CREATE OR REPLACE TABLE a AS SELECT $n AS n; CREATE OR REPLACE TABLE b AS FROM a; CREATE OR REPLACE TABLE c AS SELECT 0 AS n";
    lake.con().run(script(text, Map.of("n", "1"))).orThrow();

    RunResult result =
        lake.con().run(script(text, Map.of("n", "2")), RunOptions.DEFAULTS.changedOnly());

    assertThat(result.tasks())
        .extracting(TaskResult::status)
        .containsExactly(
            TaskResult.Status.SUCCEEDED, TaskResult.Status.SUCCEEDED, TaskResult.Status.SKIPPED);
    assertThat(lake.rows("FROM b")).containsExactly("2");
  }

  @Test
  void aJavaTaskWritesByStatementButASqlTaskDoesNot() {
    JavaTask load =
        task -> {
          task.sql("CREATE TABLE t (n INT); INSERT INTO t VALUES (?)", 1);
          return Outcome.success();
        };

    RunResult result =
        lake.run(
            Task.java("load", load),
            lake.task("u", Mode.APPEND, "INSERT INTO t VALUES (2); FROM t"));

    assertThatThrownBy(result::orThrow).hasMessageContaining("u.sql:1: t is a lakehouse table");
    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void inputsMaySwapNamesAndKeepLines() {
    sql("CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS SELECT 2 AS n");
    SqlTask task =
        lake.task("c", Mode.OVERWRITE, "SELECT a.n AS x, b.n AS y FROM a, b")
            .input("a", "b")
            .input("b", "a");

    lake.run(task).orThrow();
    RunResult aliased = lake.run(lake.task("e", Mode.OVERWRITE, "FROM b").input("b", "a"));
    assertThat(aliased.plan().tasks().get(0).reads()).containsExactly("dbo.a");
    assertThat(lake.run(task).plan().tasks().get(0).reads()).containsExactly("dbo.a", "dbo.b");

    assertThat(lake.rows("FROM c")).containsExactly("2|1");
    assertThatThrownBy(
            () ->
                lake.run(lake.task("d", Mode.OVERWRITE, "\nSELECT no FROM x").input("x", "a"))
                    .orThrow())
        .hasMessageContaining("d.sql:2");
    assertThatThrownBy(() -> lake.run(task.input("a", "absent")).orThrow())
        .isInstanceOf(TableNotFoundException.class)
        .hasMessageContaining("absent does not exist");
  }
}
