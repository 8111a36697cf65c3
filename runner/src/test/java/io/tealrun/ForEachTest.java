package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForEachTest {
  private static final LocalDate FIRST = LocalDate.of(2024, 3, 1);
  private static final String DAILY =
      "{sql: daily, mode: replace_where, where: day = $day, query: 'SELECT $day AS day, 1 AS n', for_each: {day: %s}}";

  @RegisterExtension final TestLake lake = new TestLake();

  private Path write(String name, String text) throws IOException {
    return Files.writeString(lake.folder().resolve(name), text);
  }

  private Pipeline load(Map<String, String> params, String... tasks) throws IOException {
    return PipelineFile.load(write("p.yaml", "tasks:\n- " + String.join("\n- ", tasks)), params)
        .pipeline();
  }

  private Pipeline load(String... tasks) throws IOException {
    return load(Map.of(), tasks);
  }

  static List<String> ran(RunResult result) {
    return result.tasks().stream()
        .filter(task -> task.status() == TaskResult.Status.SUCCEEDED)
        .map(TaskResult::name)
        .toList();
  }

  private List<String> run(Pipeline pipeline, String... selection) {
    RunResult result = lake.con().run(pipeline, RunOptions.DEFAULTS.select(selection));
    result.orThrow();
    return ran(result);
  }

  @Test
  void runsARangeWhoseBoundsAreParameters() throws IOException {
    Pipeline pipeline =
        load(Map.of("from", "2024-02-28", "to", "2024-03-01"), DAILY.formatted("$from..$to"));

    assertThat(run(pipeline))
        .containsExactly("daily[2024-02-28]", "daily[2024-02-29]", "daily[2024-03-01]");
    assertThatThrownBy(() -> run(load(Map.of("days", "1"), DAILY.formatted("1..3"))))
        .hasMessageContaining("uses the parameter 'days'");
    assertThat(lake.columns("daily")).containsExactly("day DATE", "n INTEGER");
    assertThat(lake.rows("FROM daily ORDER BY day"))
        .containsExactly("2024-02-28|1", "2024-02-29|1", "2024-03-01|1");
  }

  @Test
  void aProductReachesTablesAndExports() throws IOException {
    Pipeline pipeline =
        load(
            "{sql: t, table: t_$region, mode: append, query: 'SELECT $n AS n', for_each: {region: [north, south], n: 1..2}}",
            "{export: e, query: 'FROM t_$region ORDER BY n', destination: out/$region.csv, for_each: {region: [north, south]}}");

    assertThat(run(pipeline))
        .containsExactly(
            "t[north][1]", "t[north][2]", "t[south][1]", "t[south][2]", "e[north]", "e[south]");
    assertThat(Files.readAllLines(lake.folder().resolve("out/south.csv")))
        .containsExactly("n", "1", "2");
    assertThat(run(pipeline, "t[south]")).containsExactly("t[south][1]", "t[south][2]");
  }

  @Test
  void namesHoldNothingThatWouldBreakASelectionOrLeak() {
    String secret = Environment.secret("TEALRUN_TEST_SECRET");
    Task task =
        Task.sql("t", Mode.APPEND)
            .query("SELECT length('$v') AS n")
            .forEach("v", List.of("a/b", "c,[d]", secret, "s3://b/k?sig=x"));

    assertThat(run(Pipeline.of(List.of(task))))
        .containsExactly("t[a%2Fb]", "t[c%2C%5Bd%5D]", "t[#3]", "t[#4]");
  }

  @Test
  void selectsAllOrOne() throws IOException {
    Pipeline pipeline =
        load(
            "{sql: raw, mode: overwrite, query: SELECT 1 AS n}",
            "{sql: daily, mode: replace_where, where: day = $day, query: 'SELECT $day AS day, n FROM raw', for_each: {day: 1..3}}",
            "{sql: total, mode: overwrite, query: FROM daily}");

    assertThat(run(pipeline, "+daily[2]")).containsExactly("raw", "daily[2]");
    assertThat(run(pipeline, "daily[2]+")).containsExactly("daily[2]", "total");
    assertThat(run(pipeline, "daily")).containsExactly("daily[1]", "daily[2]", "daily[3]");
    assertThat(run(pipeline, "+total")).hasSize(5);
  }

  @Test
  void aGivenParameterReplacesTheValuesAndBatchesAreThoseOfTheTaskAlone() throws IOException {
    String task = "{sql: t, mode: append, batch_id: $n, query: SELECT $n AS n%s}";
    String loop = task.formatted(", for_each: {n: 1..4}");

    assertThat(run(load(Map.of("n", "2"), task.formatted("")))).containsExactly("t");
    assertThat(run(load(Map.of("n", "3"), loop))).containsExactly("t[3]");
    assertThat(run(load(Map.of("n", "4..5"), loop))).containsExactly("t[4]", "t[5]");
    assertThat(run(load(loop))).containsExactly("t[1]");
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void runsScriptsChildrenAndJava() throws IOException {
    write(
        "s.sql",
        "CREATE OR REPLACE TABLE stage AS SELECT $n AS n; CREATE TABLE IF NOT EXISTS t (n INT); INSERT INTO t FROM stage");
    write(
        "child.yaml",
        "params: {n: 0}\ntasks:\n- {sql: dim, mode: overwrite, query: SELECT 1 AS k}\n- {sql: t, mode: append, query: SELECT $n AS n, for_each: {n: 1..9}}");
    Pipeline pipeline =
        load(
            "{script: s.sql, for_each: {n: 1..2}}",
            "{pipeline: child.yaml, for_each: {n: [3, 4]}}");
    List<Object> seen = new ArrayList<>();

    assertThat(run(pipeline))
        .containsExactly(
            "stage[1]",
            "t[1]",
            "t__2[1]",
            "stage[2]",
            "t__2[2]",
            "child[3]/dim",
            "child[3]/t[3]",
            "child[4]/dim",
            "child[4]/t[4]");
    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "2", "3", "4");
    assertThat(run(pipeline, "child/dim")).containsExactly("child[3]/dim", "child[4]/dim");
    lake.run(
            Task.java(
                    "j",
                    task -> {
                      seen.add(task.params().get("day"));
                      return Outcome.success();
                    })
                .forEach("day", FIRST, FIRST.plusDays(1)))
        .orThrow();
    assertThat(seen).containsExactly(FIRST, FIRST.plusDays(1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      mode: overwrite | {n: 1..2} | t[2] would replace what t[1] writes
      mode: view | {n: 1..2} | would replace
      mode: ignore | {n: 1..2} | t[2] would be skipped
      mode: merge, key: [n], delete_missing: true | {n: 1..2} | Leave out delete_missing
      mode: scd2, key: [n], delete_missing: true | {n: 1..2} | Leave out delete_missing
      mode: replace_where, where: n > 0 | {n: 1..2} | in where
      mode: append, batch_id: once | {n: 1..2} | in batch_id
      mode: append | {n: 1..2, m: [a, b]} | Nothing in t uses $m
      mode: append | {n: 2..1} | ends before it starts
      mode: append | {n: []} | no value for n
      mode: append | {n: [1, '1']} | t[1] twice
      mode: append | {n: [1..3]} | without brackets
      mode: append | {n: 1..2024-01-01} | two dates or two whole numbers
      mode: append | {n: 2024-02-01..2024-02-30} | not a date
      mode: append | {n: 1..9000000000000} | limit of 10000
      mode: append | {n: 1..200, m: 1..200} | limit of 10000
      mode: append | {n: $from..3} | $from has no value
      mode: append | {n: 1-3} | a list or a range
      mode: append | [1, 2] | a name with its values
      """)
  void refusesBeforeAnythingRuns(String options, String loop, String message) {
    assertThatThrownBy(
            () ->
                run(
                    load(
                        "{sql: t, query: SELECT $n AS n, %s, for_each: %s}"
                            .formatted(options, loop))))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining(message);
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void iterationsShareAFeedOnlyIfNoRowCanMoveBetweenThem() throws IOException {
    lake.overwrite("s", "FROM (VALUES (1, 1), (2, 2)) x(id, n)");
    String task =
        "{sql: t, query: FROM changes('s') WHERE n = $n, mode: merge, key: %s, for_each: {n: 1..2}}";

    assertThatThrownBy(() -> run(load(task.formatted("[id]"))))
        .hasMessageContaining("a row that moves");
    run(load(task.formatted("[id, n]")));
    lake.con().sql("UPDATE s SET n = 1");
    run(load(task.formatted("[id, n]")));
    assertThat(lake.rows("FROM t")).containsExactlyInAnyOrder("1|1", "2|1");
  }

  @Test
  void refusesLossesInsideScriptsChildrenAndExports() throws IOException {
    write("s.sql", "CREATE OR REPLACE TABLE t (n INT); INSERT INTO t VALUES ($n)");
    write(
        "child.yaml",
        "tasks:\n- {sql: stage, mode: overwrite, query: SELECT $n AS n}\n- {sql: t, mode: append, batch_id: x, query: FROM stage}");

    assertThatThrownBy(() -> run(load("{script: s.sql, for_each: {n: 1..2}}")))
        .hasMessageContaining("t[2] would replace what t__2[1] writes");
    assertThatThrownBy(() -> run(load("{pipeline: child.yaml, for_each: {n: 1..2}}")))
        .hasMessageContaining("child[2]/t would be skipped");
    assertThatThrownBy(
            () ->
                run(
                    load(
                        "{export: e, query: SELECT $n AS n, destination: e.csv, for_each: {n: 1..2}}")))
        .hasMessageContaining("in destination");
    assertThatThrownBy(
            () ->
                run(
                    load(
                        "{sql: t, mode: replace_where, where: n = $n, query: 'SELECT $n AS n, $m AS m', for_each: {n: 1..2, m: 1..2}}")))
        .hasMessageContaining("t[1][2] would replace what t[1][1] writes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "replace_where, where: n = $n", "merge, key: [n]"})
  void changedOnlyRunsTheValuesWhoseInputChanged(String mode) throws IOException {
    for (int n = 1; n <= 3; n++) {
      write(n + ".csv", "x\n1\n");
    }
    Pipeline pipeline =
        load(
            "{sql: t, mode: %s, query: \"SELECT $n AS n, x FROM read_csv('$n.csv')\", for_each: {n: 1..3}}"
                .formatted(mode));
    run(pipeline);
    write("2.csv", "x\n22\n");

    assertThat(ran(lake.con().run(pipeline, RunOptions.DEFAULTS.changedOnly())))
        .containsExactly("t[2]");
    assertThat(ran(lake.con().run(pipeline, RunOptions.DEFAULTS.changedOnly()))).isEmpty();
    assertThat(lake.rows("SELECT max(x) FROM t WHERE n = 2")).containsExactly("22");
  }

  @Test
  void aJavaTasksBatchesAreThoseOfTheTaskAlone() {
    CodeTask task =
        Task.java(
            "j",
            context -> {
              int n = (Integer) context.params().get("n");
              context
                  .sql("SELECT ? AS n", n)
                  .write()
                  .mode(Mode.APPEND)
                  .batchId("b" + Math.min(n, 3))
                  .saveAsTable("t");
              return Outcome.success();
            });
    lake.run(task.param("n", 1)).orThrow();

    RunResult result = lake.run(task.forEach("n", ForEachTask.range(1, 4)));

    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1", "2", "3");
    assertThatThrownBy(result::orThrow).hasMessageContainingAll("j[4]", "j[3] has loaded");
  }
}
