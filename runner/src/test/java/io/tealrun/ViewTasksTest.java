package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.TaskResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stored views in pipelines: checks, order, plans, and the runs that skip tasks. */
class ViewTasksTest {
  private static final RunOptions CHANGED = RunOptions.DEFAULTS.changedOnly();
  private static final SqlTask BASE =
      Task.sql("base", Mode.OVERWRITE).query("SELECT unnest([1, 2]) AS id");
  private static final SqlTask TOTAL =
      Task.sql("total", Mode.OVERWRITE).query("SELECT sum(id)::INT AS n FROM gold.v");

  @RegisterExtension final TestLake lake = new TestLake();

  private static SqlTask view(String query) {
    return Task.sql("gold.v", Mode.VIEW).query(query);
  }

  private Pipeline pipeline(Task... tasks) {
    return Pipeline.of(List.of(tasks)).named("views").baseFolder(lake.folder());
  }

  private Task script(String sql) throws IOException {
    return Task.script(Files.writeString(lake.folder().resolve("script.sql"), sql));
  }

  private List<String> ran(RunOptions options, Task... tasks) {
    return lake.con().run(pipeline(tasks), options).orThrow().tasks().stream()
        .filter(task -> task.status() == Status.SUCCEEDED)
        .map(TaskResult::name)
        .toList();
  }

  @Test
  void checksRunBeforeItIsStored() {
    lake.run(BASE, view("FROM base").check(Check.unique("id")).check(Check.minRows(2))).orThrow();
    for (Check check :
        List.of(Check.unique("id"), Check.minRows(3), Check.sql("FROM $result WHERE id = 0"))) {
      assertThatThrownBy(() -> lake.run(view("SELECT 0 AS id FROM base").check(check)).orThrow())
          .isInstanceOf(CheckFailedException.class)
          .hasMessageContaining("The view gold.v was not stored.");
    }
    assertThat(lake.rows("FROM gold.v")).containsExactly("1", "2");
  }

  @Test
  void whatMakesNoSenseForAViewIsRefused() {
    SqlTask view = view("SELECT 1 AS id");
    for (SqlTask task :
        List.of(
            view.partitionBy("id"),
            view.property("a", "b"),
            view.input("a", "b"),
            view.newFiles("*.csv"))) {
      assertThatThrownBy(() -> lake.run(task)).hasMessageContaining("does not apply to mode view");
    }
    assertThatThrownBy(() -> lake.run(view("SET VARIABLE a = 1; SELECT 1 AS id")))
        .hasMessageContaining("A view is one query");
  }

  @Test
  void aPlanSeesThroughAViewThatIsNotYetStored() {
    SqlTask wrong = Task.sql("wrong", Mode.OVERWRITE).query("SELECT nope FROM gold.v");
    SqlTask over = Task.sql("over", Mode.APPEND).table("gold.v").query("SELECT 1 AS id");
    List<PlannedTask> plan =
        lake.con()
            .plan(pipeline(BASE, view("FROM base"), BASE.table("base"), TOTAL, wrong, over))
            .tasks();

    assertThat(plan.get(1).options().orElseThrow().mode()).isEqualTo(Mode.VIEW);
    assertThat(plan.get(3).reads()).containsExactly("dbo.base", "gold.v");
    assertThat(plan.get(3).after()).containsExactly(1, 2);
    assertThat(plan.subList(0, 4))
        .flatExtracting(PlannedTask::findings)
        .noneMatch(finding -> finding.kind() != Finding.Kind.WARNING);
    assertThat(plan.get(4).findings().toString()).contains("ERROR", "nope");
    assertThat(plan.get(5).findings().toString()).contains("ERROR", "gold.v is a view");
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void aReaderRunsAgainWhenTheDefinitionOrItsTablesChange() {
    assertThat(ran(CHANGED, BASE, view("FROM base"), TOTAL))
        .containsExactly("base", "gold.v", "total");
    assertThat(ran(CHANGED, BASE, view("FROM base"), TOTAL)).isEmpty();
    assertThat(ran(CHANGED, BASE, view("FROM /* all */ base"), TOTAL)).containsExactly("gold.v");

    // The reader that is selected alone reads the old definition, and must not claim the new one.
    SqlTask narrower = view("FROM base WHERE id > 1");
    ran(RunOptions.DEFAULTS.select("total"), BASE, narrower, TOTAL);
    assertThat(ran(CHANGED, BASE, narrower, TOTAL)).containsExactly("gold.v", "total");
    assertThat(lake.rows("FROM total")).containsExactly("2");

    lake.append("base", "SELECT 5 AS id");
    assertThat(ran(CHANGED, TOTAL)).containsExactly("total");
    assertThat(ran(CHANGED, TOTAL)).isEmpty();
    assertThat(ran(RunOptions.DEFAULTS.select("base+").parallel(2), BASE, TOTAL))
        .containsExactly("base", "total");
  }

  @Test
  void relativePathsStartAtTheAuthorsFolder() throws IOException {
    Path file = Files.writeString(lake.folder().resolve("ids.csv"), "id\n4\n");
    assertThat(ran(CHANGED, view("FROM 'ids.csv'"), TOTAL)).hasSize(2);
    assertThat(ran(CHANGED, view("FROM 'ids.csv'"), TOTAL)).isEmpty();
    assertThat(lake.rows("FROM gold.v")).containsExactly("4");

    Files.writeString(file, "id\n4\n5\n");
    assertThat(ran(CHANGED, TOTAL)).containsExactly("total");
    assertThat(lake.rows("FROM total")).containsExactly("9");
  }

  @Test
  void aResumedRunSeesTheDefinitionThatItSawFirst() throws IOException {
    Task script =
        script(
            """
            CREATE VIEW gold.v AS SELECT 1 AS id;
            SET VARIABLE seen = (FROM gold.v);
            CREATE OR REPLACE VIEW gold.v AS SELECT 2 AS id;
            CREATE TABLE result AS SELECT getvariable('seen') AS seen, id FROM gate, gold.v;
            """);
    assertThat(lake.con().run(pipeline(script), RunOptions.DEFAULTS).succeeded()).isFalse();
    lake.overwrite("gate", "SELECT 1 AS open");

    assertThat(ran(RunOptions.DEFAULTS.resume(), script)).containsExactly("set seen", "result");
    assertThat(lake.rows("FROM result")).containsExactly("1|2");
  }

  @Test
  void aRunThatWasKilledJustAfterStoringAViewIsResumed() throws IOException {
    Task script =
        script("CREATE VIEW gold.v AS SELECT 1 AS id; CREATE TABLE result AS FROM gate, gold.v");
    lake.con().run(pipeline(script), RunOptions.DEFAULTS);
    try (Stream<Path> files =
        Files.walk(lake.folder().resolve("test.Lakehouse/Files/.tealrun/runs"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!Files.readString(file).contains("\"plan\"")) {
          Files.delete(file);
        }
      }
    }
    lake.overwrite("gate", "SELECT 1 AS open");

    assertThat(ran(RunOptions.DEFAULTS.resume(), script)).containsExactly("result");
  }

  @Test
  void aStoredViewIsNotWarnedOfAsTemporary() {
    assertThat(SqlScript.warnings("CREATE VIEW gold.v AS SELECT 1")).isEmpty();
  }
}
