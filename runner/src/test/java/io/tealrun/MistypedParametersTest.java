package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MistypedParametersTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void writeTask() {
    lake.task("t", Mode.APPEND, "SELECT '$day' AS day, '$schema' AS s -- Once $days.");
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(lake.folder().resolve("sql/" + name), text);
  }

  private Path daily() throws IOException {
    return file("daily.yaml", "{params: {day: default}, tasks: [{sql: t, mode: append}]}");
  }

  private void assertRefused(Pipeline pipeline, String meant) {
    assertThatThrownBy(() -> lake.con().run(pipeline))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("Did you mean '" + meant + "'?");
    assertThat(lake.con().tables()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"dya", "Day", "DAY", "days"})
  void areRefusedHoweverTheyAreGiven(String name) throws IOException {
    Map<String, String> given = Map.of(name, "x");
    assertRefused(PipelineFile.load(daily(), given).pipeline(), "day");
    assertRefused(PipelineFile.load(daily()).pipeline().param(name, "x"), "day");
    assertRefused(Pipeline.of(List.of(Task.pipeline(daily()).param(name, "x"))), "day");
    assertRefused(
        Pipeline.of(List.of(Task.sql("t", Mode.APPEND).param(name, "x"))).param("day", "default"),
        "day");
    assertRefused(
        PipelineFile.load(file("p.yaml", "tasks: [{pipeline: daily.yaml}]"), given).pipeline(),
        "day");
    assertRefused(
        PipelineFile.load(
                file("p.yaml", "tasks: [{pipeline: daily.yaml, params: {" + name + ": x}}]"))
            .pipeline(),
        "day");
    assertRefused(
        PipelineFile.load(
                file("p.yaml", "tasks: [{sql: t, mode: append, params: {day: default}}]"), given)
            .pipeline(),
        "day");
  }

  @Test
  void builtInParametersCountIfTheyAreUsed() throws IOException {
    assertRefused(PipelineFile.load(daily(), Map.of("shema", "x")).pipeline(), "schema");
    assertRefused(
        PipelineFile.load(file("s.sql", "SELECT '$schema'"), Map.of("Schema", "x")).pipeline(),
        "schema");
  }

  @Test
  void otherUnusedNamesAreIgnored() throws IOException {
    lake.con()
        .run(PipelineFile.load(daily(), Map.of("wh", "x", "region", "x")).pipeline())
        .orThrow();
    lake.con()
        .run(PipelineFile.load(daily(), Map.of("day", "given", "days", "3")).pipeline())
        .orThrow();
    assertThat(lake.rows("SELECT day FROM t")).containsExactlyInAnyOrder("default", "given");
  }

  @Test
  void namesThatOnlyJavaOrAnOptionUsesStillArrive() throws IOException {
    file(
        "save.java",
        """
        public class Save implements JavaTask {
          public Outcome run(TaskContext task) {
            task.sql("CREATE TABLE seen AS SELECT ? AS a, ? AS b", task.params().get("days"), task.params().get("reg" + "ion"));
            return Outcome.success();
          }
        }""");
    Path file =
        file(
            "p.yaml",
            "{params: {day: default}, tasks: [{java: save}, {sql: t, mode: append, batch_id: $dax}]}");
    lake.con()
        .run(PipelineFile.load(file, Map.of("days", "3", "region", "north", "dax", "1")).pipeline())
        .orThrow();
    assertThat(lake.rows("FROM seen")).containsExactly("3|north");
  }
}
