package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TaskResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void variantsWriteOneTable() {
    RunResult result =
        lake.run(
            lake.task(
                "sales__initial",
                Mode.OVERWRITE,
                "\uFEFF-- first; load\r\nSELECT 1 AS id,\r\n '$lh' AS name;\r\n-- done; really"),
            lake.task(
                    "sales__more",
                    Mode.APPEND,
                    "SELECT '$who' AS name, range AS id FROM range(2, 4)")
                .param("who", "O'Brien")
                .param("unused", 1),
            lake.task("sales__again", Mode.IGNORE, "SELECT error('ran') AS id"));

    assertThat(result.tasks())
        .map(
            task ->
                task.status()
                    + " "
                    + task.table().orElseThrow()
                    + " "
                    + task.version().orElseThrow()
                    + " "
                    + task.rowsWritten())
        .containsExactly(
            "SUCCEEDED dbo.sales 0 1", "SUCCEEDED dbo.sales 1 2", "SKIPPED dbo.sales 1 0");
    assertThat(lake.rows("FROM sales ORDER BY id"))
        .containsExactly("1|test", "2|O'Brien", "3|O'Brien");
  }

  @Test
  void stopsAtTheFirstFailureAndLeavesNothingBehind() throws IOException {
    lake.overwrite("b", "SELECT 1 AS n");
    List<Path> before = lake.contents("b");

    RunResult result =
        lake.run(
            lake.task("a", Mode.OVERWRITE, "SELECT 1 AS n"),
            lake.task(
                "b",
                Mode.OVERWRITE,
                "SELECT if(range < 300000, range, error('late')) AS n FROM range(400000)"),
            lake.task("c", Mode.OVERWRITE, "SELECT 1 AS n"));

    assertThat(result.tasks())
        .map(TaskResult::status)
        .containsExactly(Status.SUCCEEDED, Status.FAILED, Status.NOT_RUN);
    assertThatThrownBy(result::orThrow).hasMessageContainingAll("b.sql:1", "late");
    assertThat(lake.contents("b")).isEqualTo(before);
    assertThat(lake.rows("SHOW TABLES")).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"nope AS b FROM v", "2 AS b FROM missing", "'x'::INT AS b FROM v", "FROM FROM"})
  void errorsPointAtTheLine(String fourthLine) {
    RunResult result =
        lake.run(
            lake.task(
                "t",
                Mode.APPEND,
                "CREATE VIEW v AS SELECT 1 AS a;\n-- comment\nSELECT 1 AS a,\n" + fourthLine));

    assertThatThrownBy(result::orThrow).hasMessageContaining("t.sql:4: ");
  }

  @Test
  void resolvesEveryTaskBeforeRunningAny() {
    SqlTask good = lake.task("good", Mode.APPEND, "SELECT 1 AS a");

    for (Task bad :
        List.of(
            lake.task("a", Mode.APPEND, "SELECT '$day' AS a"),
            lake.task("b", Mode.APPEND, "-- empty"),
            lake.task("c", Mode.APPEND, "CREATE TABLE c AS SELECT 1"),
            Task.sql("absent", Mode.APPEND),
            Task.java("absent"))) {
      assertThatThrownBy(() -> lake.run(good, bad))
          .isInstanceOf(InvalidPipelineException.class)
          .hasMessageContaining(bad.name() + ".");
    }
    assertThat(lake.folder().resolve("test.Lakehouse")).doesNotExist();
  }

  @Test
  void aTableWinsOverItsStandIn() {
    SqlTask load =
        lake.task(
            "readings",
            Mode.APPEND,
            """
        CREATE VIEW IF NOT EXISTS readings(file) AS SELECT 'none';
        SET VARIABLE fresh = (SELECT list(file) FROM glob('$files_url/in/*.csv')
                              WHERE parse_filename(file) NOT IN (SELECT file FROM dbo.readings));
        SELECT * EXCLUDE (filename), parse_filename(filename) AS file
        FROM read_csv(getvariable('fresh'), filename = true);
        """);
    assertThat(lake.run(load).tasks().get(0).status()).isEqualTo(TaskResult.Status.SKIPPED);
    assertThatThrownBy(() -> lake.rows("FROM readings"))
        .isInstanceOf(TableNotFoundException.class)
        .hasMessageContaining("Table readings does not exist");

    for (int n = 1; n <= 2; n++) {
      lake.con().files().writeString("in/" + n + ".csv", "n\n" + n);
      lake.run(load).orThrow();
    }

    assertThat(lake.rows("FROM readings ORDER BY n")).containsExactly("1|1.csv", "2|2.csv");
  }

  @Test
  void whatATaskMakesEndsWithIt() {
    SqlTask task =
        lake.task(
            "t",
            Mode.APPEND,
            """
        ATTACH ':memory:' AS side;
        CREATE TABLE work AS SELECT 1 AS n;
        CREATE TEMP TABLE more AS SELECT 2 AS n;
        CREATE MACRO twice(n) AS 2 * n;
        INSERT INTO work FROM more;
        SET VARIABLE factor = 10;
        SELECT twice(n) * $factor AS n FROM work
        """);

    lake.run(task, task).orThrow();

    assertThat(lake.rows("SELECT sum(n), getvariable('factor') FROM t"))
        .containsExactly("120|NULL");
    assertThat(lake.rows("SHOW TABLES")).containsExactly("t");
  }

  @Test
  void tasksSeeTheConnectionsViewsAndMacrosOverFreshData() {
    lake.overwrite("source", "SELECT 1 AS n");
    lake.con()
        .sql(
            "CREATE MACRO top() AS (SELECT max(n) FROM source); CREATE VIEW v AS SELECT n, top() AS top FROM source");

    lake.run(
            lake.task("source", Mode.APPEND, "SELECT 5 AS n"),
            lake.task("t", Mode.OVERWRITE, "FROM v"))
        .orThrow();

    assertThat(lake.rows("FROM t ORDER BY n")).containsExactly("1|5", "5|5");
  }

  @Test
  void aDynamicPivotIsATask() {
    lake.overwrite("raw.sales", "FROM (VALUES ('a', 2023, 1), ('a', 2024, 2)) v(shop, year, n)");

    lake.run(lake.task("wide", Mode.OVERWRITE, "PIVOT raw.sales ON year USING sum(n)")).orThrow();

    assertThat(lake.rows("SELECT shop, \"2023\", \"2024\" FROM wide")).containsExactly("a|1|2");
  }

  @Test
  void relativePathsStartAtTheBaseFolderEvenIfTheWorkingFolderHasTheFile() throws IOException {
    Path base = Files.createDirectory(lake.folder().resolve("it's [1], here"));
    Files.writeString(base.resolve("pom.xml"), "mine");
    Files.writeString(base.resolve("a.csv"), "n\n7");
    SqlTask task =
        lake.task(
            "t",
            Mode.OVERWRITE,
            "SELECT content, a.n + b.n AS n FROM read_text('pom' || '.xml'), 'a.csv' a, read_csv(['*.csv']) b");

    lake.con().run(Pipeline.of(List.of(task)).baseFolder(base)).orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("mine|14");
  }

  @Test
  void aViewKeepsTheFolderItWasMadeIn() throws IOException {
    Files.writeString(lake.folder().resolve("a.csv"), "n\n7");
    Task define =
        Task.java(
            "define",
            task -> {
              task.sql("CREATE VIEW v AS FROM read_csv('a.csv')");
              return Outcome.success();
            });

    lake.con().run(Pipeline.of(List.of(define)).baseFolder(lake.folder())).orThrow();

    assertThat(lake.rows("FROM v")).containsExactly("7");
  }

  @Test
  void aJavaTaskGetsItsContext() throws IOException {
    Files.writeString(
        lake.folder().resolve("sql/load_data.java"),
        """
        public class LoadData implements JavaTask {
          public Outcome run(TaskContext task) {
            task.sql("SELECT ? AS arg, ? AS day", task.args().get(0), task.params().get("day"))
                .write().mode(Mode.APPEND).saveAsTable("audit.seen");
            task.files().writeString("done.txt", "yes");
            throw new IllegalStateException("boom");
          }
        }
        """);

    RunResult result =
        lake.con()
            .run(
                Pipeline.of(List.of(Task.java("load_data", "x")))
                    .param("day", LocalDate.of(2024, 1, 2)));

    assertThatThrownBy(result::orThrow).hasMessageContainingAll("load_data.java:6", "boom");
    assertThat(lake.rows("FROM audit.seen")).containsExactly("x|2024-01-02");
    assertThat(lake.con().files().readString("done.txt")).isEqualTo("yes");
  }

  @Test
  void outcomesEndTheRun() {
    SqlTask later = lake.task("t", Mode.APPEND, "SELECT 1 AS a");

    RunResult idle = lake.run(Task.java("poll", task -> Outcome.nothingToDo("no files")), later);
    RunResult failed = lake.run(Task.java("poll", task -> Outcome.failure("bad feed")), later);

    assertThat(idle.orThrow().tasks())
        .map(TaskResult::status)
        .containsExactly(Status.NOTHING_TO_DO, Status.NOT_RUN);
    assertThatThrownBy(failed::orThrow).hasMessage("Task poll failed: bad feed");
    assertThat(lake.rows("SHOW TABLES")).isEmpty();
  }
}
