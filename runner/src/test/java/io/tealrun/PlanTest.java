package io.tealrun;

import static io.tealrun.Finding.Kind.ERROR;
import static io.tealrun.Finding.Kind.NOTE;
import static io.tealrun.Finding.Kind.UNCHECKED;
import static io.tealrun.Mode.APPEND;
import static io.tealrun.Mode.MERGE;
import static io.tealrun.Mode.OVERWRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PlanTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void findsAMisspeltColumnInTheLastTaskWithoutReadingOrWritingData() throws IOException {
    lake.overwrite("orders", "SELECT 1 AS id, 2.5 AS amount");
    for (Path file : files()) {
      if (file.toString().endsWith(".parquet")) {
        Files.writeString(file, "unreadable");
      }
    }
    Task[] tasks = {
      lake.task(
          "totals",
          OVERWRITE,
          "CREATE TABLE t AS FROM orders; INSERT INTO t FROM orders AT (VERSION => 0); SET VARIABLE n = (SELECT max(id) FROM t); SELECT id, sum(amount) + $n AS total FROM t GROUP BY id"),
      lake.task(
          "copy",
          OVERWRITE,
          "COPY (SELECT 1) TO '" + lake.folder().resolve("effect.csv") + "'; SELECT 1 AS x"),
      lake.task("totals__again", OVERWRITE, "SELECT 1 AS total"),
      lake.task("last", OVERWRITE, "SELECT 1 AS x,\n totl FROM totals")
    };
    List<Path> before = files();

    Plan plan = plan(tasks);

    assertThat(kinds(plan))
        .containsExactly(
            List.of(), List.of(UNCHECKED), List.of(Finding.Kind.WARNING), List.of(ERROR));
    assertThat(message(plan, 3)).contains("last.sql:2", "totl");
    assertThat(plan.sound()).isFalse();
    assertThat(files()).isEqualTo(before);
    assertThat(Lineage.of(plan).producing("last").get(0).sources()).containsExactly("totals");
  }

  @Test
  void checksTheFitToATableThatAnEarlierTaskMakes() {
    Plan plan =
        plan(
            lake.task("t", OVERWRITE, "SELECT 1 AS id, 'a' AS name"),
            lake.task("t__extra", APPEND, "SELECT 1 AS id, 2 AS extra"),
            lake.task("t__key", MERGE, "SELECT 'a' AS name").key("id"),
            lake.task("t__check", APPEND, "SELECT 1 AS id").check(Check.unique("nme")),
            lake.task("t__sql", APPEND, "SELECT 1 AS id")
                .check(Check.sql("FROM $result WHERE idd < 0")),
            lake.task("t__where", Mode.REPLACE_WHERE, "SELECT 1 AS id").where("day = 1"),
            lake.task("t__ignored", Mode.IGNORE, "SELECT nonsense"),
            lake.task(
                    "t__wider",
                    APPEND,
                    "CREATE VIEW IF NOT EXISTS t AS SELECT 0 AS other; SELECT id, 2 AS extra FROM t")
                .mergeSchema(),
            lake.task("u", OVERWRITE, "SELECT name, extra FROM local").input("local", "t"));

    assertThat(kinds(plan))
        .containsExactly(
            List.of(),
            List.of(ERROR),
            List.of(ERROR),
            List.of(ERROR),
            List.of(ERROR),
            List.of(ERROR),
            List.of(NOTE),
            List.of(),
            List.of());
    assertThat(IntStream.rangeClosed(1, 5).mapToObj(task -> message(plan, task)).toList())
        .zipSatisfy(
            List.of("no column extra", "key names id", "unique names nme", "idd", "day"),
            (message, part) -> assertThat(message).contains(part));
  }

  @Test
  void saysWhatItCouldNotCheckAndRaisesNoFalseErrors() {
    Plan plan =
        plan(
            lake.task("wide", OVERWRITE, "PIVOT (SELECT 'a' AS k, 1 AS v) ON k USING sum(v)"),
            lake.task("narrow", OVERWRITE, "SELECT a FROM wide"),
            lake.task("broken", OVERWRITE, "SELECT 1 AS x\nFROM FROM"),
            lake.task("after_broken", OVERWRITE, "FROM broken"),
            Task.java(
                "load",
                task -> {
                  throw new AssertionError("A plan ran a task.");
                }),
            lake.task("loaded", OVERWRITE, "FROM made_by_java"),
            lake.task(
                "fresh",
                OVERWRITE,
                "SET VARIABLE names = (SELECT list(file) FROM glob('*.csv')); FROM read_csv(getvariable('names'))"));

    assertThat(kinds(plan))
        .containsExactly(
            List.of(UNCHECKED),
            List.of(UNCHECKED),
            List.of(ERROR),
            List.of(UNCHECKED),
            List.of(UNCHECKED),
            List.of(UNCHECKED),
            List.of(UNCHECKED));
    assertThat(message(plan, 1))
        .isEqualTo("the columns of dbo.wide are not known until wide has run");
    assertThat(message(plan, 2)).contains("broken.sql:2", "syntax error");
    assertThat(message(plan, 5)).contains("what load does", "made_by_java does not exist");
  }

  @Test
  void notesColumnsThatFabricsSqlEndpointLeavesOut() {
    Plan plan =
        plan(
            lake.task(
                    "t",
                    OVERWRITE,
                    "SELECT 1 AS id, [1] AS list, {a: 1} AS nested, MAP {1: 2} AS pairs, TIMESTAMP '2024-01-01' AS wall")
                .timestampNtz());
    assertThat(plan.tasks().get(0).findings())
        .zipSatisfy(
            List.of("list", "nested", "pairs", "wall"),
            (finding, column) ->
                assertThat(finding.message()).contains("leaves out column " + column));
    assertThat(plan.sound()).isTrue();
  }

  @Test
  void checksAScriptAndLeavesTheConnectionAsItWas() throws IOException {
    Plan plan =
        plan(
            script(
                """
        CREATE TABLE a (id INT); INSERT INTO a VALUES (1); CREATE VIEW v AS FROM a;
        CREATE TEMP TABLE scratch AS FROM v; CREATE TABLE b AS SELECT id FROM scratch; SELECT idd FROM b
        """));
    assertThat(kinds(plan))
        .containsExactly(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(ERROR));
    assertThat(plan.tasks().get(4).reads()).containsExactly("dbo.a");
    assertThatThrownBy(() -> lake.rows("FROM scratch")).isInstanceOf(TableNotFoundException.class);
  }

  @Test
  @Tag("stress")
  void plansAScriptWithWorkInProportionToItsLength() throws IOException {
    allocatedToPlan(50);
    assertThat(allocatedToPlan(1000)).isLessThan(5 * allocatedToPlan(250));
  }

  private long allocatedToPlan(int statements) throws IOException {
    Task script =
        script(
            IntStream.range(0, statements)
                .mapToObj(
                    i ->
                        "CREATE TABLE t"
                            + i
                            + " AS "
                            + (i == 0
                                ? "SELECT 1 AS x"
                                : "FROM t" + (i - 1) + " UNION FROM t" + i / 2))
                .collect(Collectors.joining(";\n")));
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    Plan plan = plan(script);
    assertThat(Lineage.of(plan).stages()).hasSize(statements);
    assertThat(kinds(plan)).allMatch(List::isEmpty);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  private Task script(String sql) throws IOException {
    return Task.script(Files.writeString(lake.folder().resolve("script.sql"), sql));
  }

  private Plan plan(Task... tasks) {
    return lake.con().plan(Pipeline.of(List.of(tasks)));
  }

  private static List<List<Finding.Kind>> kinds(Plan plan) {
    return plan.tasks().stream()
        .map(task -> task.findings().stream().map(Finding::kind).toList())
        .toList();
  }

  private static String message(Plan plan, int task) {
    return plan.tasks().get(task).findings().get(0).message();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(lake.folder())) {
      return files.sorted().toList();
    }
  }
}
