package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ForEachOrderTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private Path write(String name, String text) throws IOException {
    return Files.writeString(lake.folder().resolve(name), text);
  }

  private Pipeline load(String task) throws IOException {
    return PipelineFile.load(write("p.yaml", "tasks:\n- " + task)).pipeline();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      true | mode: append | SELECT $v AS k | 1, 2
      false | mode: append | SELECT $v + count(*) AS k FROM t | 1, 2
      false | mode: append, merge_schema: true | SELECT 1 AS k_$v | 1, 2
      false | mode: append | FROM changes('s') WHERE k = $v | 1, 2
      true | mode: replace_where, where: $v = k AND x > 0 | FROM s | 2024-03-01, 2024-03-02
      true | mode: replace_where, where: k = '$v' | FROM s | north, south
      false | mode: replace_where, where: k = '$v' | FROM s | north, North
      false | mode: replace_where, where: k = '$v' | FROM s | 7, 007
      false | mode: replace_where, where: k = $v OR x > 0 | FROM s | 1, 2
      false | mode: replace_where, where: k >= $v | FROM s | 1, 2
      false | mode: replace_where, where: NOT k = $v | FROM s | 1, 2
      false | mode: replace_where, where: x BETWEEN 1 AND k = $v | FROM s | 1, 2
      true | mode: merge, key: [k, x] | SELECT $v AS k, x FROM s | 1, 2
      true | mode: merge, key: [k] | FROM s WHERE k = $v | 1, 2
      true | mode: merge, key: [k] | SELECT k, sum(x) AS x FROM s WHERE k = $v GROUP BY k | 1, 2
      false | mode: merge, key: [x] | FROM s WHERE k = $v | 1, 2
      false | mode: merge, key: [k] | SELECT x AS k FROM s WHERE k = $v | 1, 2
      false | mode: merge, key: [k] | SELECT $v AS k UNION SELECT 3 | 1, 2
      """)
  void onlyDisjointIterationsNeedNotWait(
      boolean disjoint, String options, String query, String values) throws IOException {
    Plan plan =
        lake.con()
            .plan(
                load(
                    "{sql: t, %s, query: \"%s\", for_each: {v: [%s]}}"
                        .formatted(options, query, values)));

    assertThat(plan.tasks().get(1).after()).isEqualTo(disjoint ? List.of() : List.of(0));
  }

  /** The table starts as one file, which all iterations share, and is compacted as they go. */
  @ParameterizedTest
  @CsvSource({"APPEND, EACH_TASK", "REPLACE_WHERE, EACH_TASK", "MERGE, AT_END"})
  void aParallelRunGivesTheRowsOfASerialOne(Mode mode, Publish publish) {
    int count = Integer.getInteger("tealrun.iterations", 10);
    lake.overwrite("t", "SELECT range::INT AS k, 'old' AS v FROM range(" + (count + 1) + ")");
    SqlTask task = Task.sql("t", mode).query("SELECT $k AS k, 'new' AS v");
    task =
        mode == Mode.MERGE
            ? task.key("k")
            : mode == Mode.APPEND ? task.batchId("$k") : task.where("k = $k");
    Pipeline pipeline =
        Pipeline.of(
                List.of(
                    task.forEach("k", ForEachTask.range(1, count)),
                    Task.sql("copy", Mode.OVERWRITE).query("FROM t")))
            .publish(publish);

    lake.connect(builder -> builder.compactAfter(4))
        .run(pipeline, RunOptions.DEFAULTS.parallel(16))
        .orThrow();

    int old = mode == Mode.APPEND ? count + 1 : 1;
    assertThat(lake.rows("SELECT v, count(*), count(DISTINCT k) FROM copy GROUP BY v ORDER BY v"))
        .containsExactly("new|" + count + "|" + count, "old|" + old + "|" + old);
  }

  @Test
  void theFirstIterationWithRowsCreatesTheTable() throws IOException {
    Files.createDirectory(lake.folder().resolve("in"));
    write("in/1_a.csv", "x\n");
    write("in/2_a.csv", "x\n" + "text\n".repeat(50_000));
    write("in/3_a.csv", "x\n1\n");
    write("in/4_a.csv", "x\n2\n");

    lake.con()
        .run(
            load(
                "{sql: t, mode: append, query: \"FROM read_csv('in/${n}_*.csv')\", for_each: {n: 1..4}}"),
            RunOptions.DEFAULTS.parallel(4))
        .orThrow();

    assertThat(lake.columns("t")).containsExactly("x VARCHAR");
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("50002");
  }

  @ParameterizedTest
  @EnumSource(Publish.class)
  void resumesThoughALaterIterationEndedBeforeAnEarlierFailed(Publish publish) throws IOException {
    lake.overwrite("t", "SELECT 0 AS n");
    write("1.csv", "n\n1\n");
    write("3.csv", "n\n3\n");
    Pipeline pipeline =
        load("{sql: t, mode: append, query: \"SELECT n::INT AS n FROM read_csv('$n.csv')\", for_each: {n: 1..3}}")
            .publish(publish);
    var lastEnded = new CountDownLatch(1);
    var holdingTheSecond =
        new RunListener() {
          @Override
          public void taskStarted(Task task) {
            if (task.name().equals("t[2]")) {
              assertThatCode(lastEnded::await).doesNotThrowAnyException();
            }
          }

          @Override
          public void taskFinished(TaskResult result) {
            if (result.name().equals("t[3]")) {
              lastEnded.countDown();
            }
          }
        };

    assertThat(
            ForEachTest.ran(
                lake.connect(builder -> builder.listener(holdingTheSecond))
                    .run(pipeline, RunOptions.DEFAULTS.parallel(2))))
        .containsExactly("t[1]", "t[3]");
    write("2.csv", "n\n2\n");
    lake.con().run(pipeline, RunOptions.DEFAULTS.resume()).orThrow();

    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("0", "1", "2", "3");
  }

  @Test
  void waitsGrowNoFasterThanTheValues() {
    int count = 50;
    List<Object> values = ForEachTask.range(1, count);
    Task load = Task.sql("a", Mode.APPEND).query("SELECT $n AS n").forEach("n", values);
    Task copy = Task.sql("b", Mode.APPEND).query("FROM a WHERE n = $n").forEach("n", values);

    List<PlannedTask> tasks = lake.con().plan(Pipeline.of(List.of(load, copy, load))).tasks();

    assertThat(tasks.stream().mapToInt(task -> task.after().size()).sum()).isLessThan(6 * count);
    assertThat(tasks.get(count).after()).hasSize(count);
    assertThat(tasks.get(2 * count - 1).after()).containsExactly(count);
    assertThat(tasks.get(2 * count).after()).hasSize(2 * count);
    assertThat(tasks.get(3 * count - 1).after()).containsExactly(2 * count);
  }
}
