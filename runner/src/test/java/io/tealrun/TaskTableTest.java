package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A SQL task that names the table it writes. */
class TaskTableTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void tasksWhoseNamesShareAStemWriteTheirOwnTables() throws IOException {
    lake.task("stg__orders", Mode.OVERWRITE, "SELECT 'order' AS kind");
    lake.task("stg__customers", Mode.OVERWRITE, "SELECT 'customer' AS kind");
    lake.task("both", Mode.OVERWRITE, "FROM bronze.orders UNION ALL FROM customers");
    Pipeline pipeline =
        load(
            """
            params: {layer: bronze}
            tasks:
              - {sql: stg__orders, table: $layer.orders, mode: overwrite}
              - {sql: stg__customers, table: customers, mode: overwrite}
              - {sql: both, mode: overwrite}
            """);

    List<PlannedTask> planned = lake.con().plan(pipeline).tasks();
    assertThat(planned).flatMap(PlannedTask::findings).isEmpty();
    assertThat(planned.get(2).after()).containsExactly(0, 1);

    lake.con().run(pipeline).orThrow();
    assertThat(lake.con().tables())
        .map(table -> table.schema() + "." + table.name())
        .containsExactlyInAnyOrder("bronze.orders", "dbo.customers", "dbo.both");
    assertThat(lake.rows("FROM dbo.both")).containsExactlyInAnyOrder("order", "customer");
  }

  @Test
  void thePipelineFileBuildsWhatJavaBuilds() throws IOException {
    assertThat(load("tasks: [{sql: a__b, table: s.t, mode: append, sort_by: [c]}]").tasks())
        .containsExactly(Task.sql("a__b", Mode.APPEND).table("s.t").sortBy("c"));
  }

  @Test
  void aTaskThatIsGivenAnotherTableIsNotSkippedAsUnchanged() {
    SqlTask task = lake.task("copy", Mode.OVERWRITE, "SELECT 1 AS a");
    for (String table : List.of("first", "second")) {
      lake.con()
          .run(Pipeline.of(List.of(task.table(table))), RunOptions.DEFAULTS.changedOnly())
          .orThrow();
      assertThat(lake.rows("FROM " + table)).containsExactly("1");
    }
  }

  @Test
  void aBadTableNameStopsTheRunBeforeAnyTask() {
    SqlTask task = lake.task("t", Mode.OVERWRITE, "SELECT 1 AS a");
    assertThatThrownBy(() -> lake.run(task, task.table("a.b.c.d")))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("a.b.c.d");
    assertThat(lake.tableFolder("t")).doesNotExist();
  }

  private Pipeline load(String yaml) throws IOException {
    Path file = Files.writeString(lake.folder().resolve("pipeline.yaml"), yaml);
    return PipelineFile.load(file).pipeline();
  }
}
