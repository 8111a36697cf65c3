package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChildPipelineTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private Path save(String name, String text) throws IOException {
    return Files.writeString(lake.folder().resolve(name), text);
  }

  private RunResult run(Path file) {
    return lake.con().run(PipelineFile.load(file).pipeline());
  }

  @Test
  void aChildHasItsOwnFolderAndParameters() throws IOException {
    lake.overwrite("stg", "SELECT 7 AS m");
    save("sql/n.csv", "n\n1\n");
    save("sql/t.sql", "SELECT n, m, '$a' AS a, '$b' AS b, '$c' AS c FROM 'n.csv', src");
    save(
        "sql/child.yaml",
        "workspace: ..\nlakehouse: test\ntime_zone: UTC\nparams: {b: child}\ntasks: [{sql: t, mode: append, inputs: {src: stg}, params: {c: task}}]");
    Path parent =
        save(
            "parent.yaml",
            "params: {a: parent, b: parent}\ntasks: [{pipeline: sql/child.yaml}, {pipeline: sql/child.yaml, params: {c: passed}}]");

    RunResult result = run(parent);

    result.orThrow();
    assertThat(result.tasks())
        .extracting(TaskResult::name)
        .containsExactly("child/t", "child__2/t");
    assertThat(lake.rows("FROM t"))
        .containsExactlyInAnyOrder("1|7|parent|child|task", "1|7|parent|child|passed");
  }

  @Test
  void aBatchLoadsOnceWhicheverPipelineRunsIt() throws IOException {
    save("sql/t.sql", "SELECT 1 AS n");
    Path child = save("sql/child.yaml", "tasks: [{sql: t, mode: append, batch_id: first}]");

    run(child).orThrow();
    lake.run(Task.pipeline(child)).orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "workspace: ./other",
        "lakehouse: other",
        "schema: other",
        "time_zone: Asia/Tokyo",
        "attach: {hr: {workspace: .}}"
      })
  void aChildIsNeverRedirected(String setting) throws IOException {
    Path child = save("child.yaml", setting + "\ntasks: [{sql: t, mode: append}]");

    assertThatThrownBy(() -> lake.run(Task.pipeline(child)))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContaining("but the pipeline that runs it has");
  }

  @Test
  void aChildThatAgreesWithItsParentFollowsAnOverride() throws IOException {
    save("s.sql", "CREATE TABLE t AS SELECT 1 AS n");
    save("child.yaml", "lakehouse: prod\ntasks: [{script: s.sql}]");

    run(save("parent.yaml", "lakehouse: prod\ntasks: [{pipeline: child.yaml}]")).orThrow();

    assertThat(lake.rows("FROM t")).containsExactly("1");
  }

  @Test
  void aCycleShowsItsChain() throws IOException {
    save("b.yaml", "tasks: [{pipeline: a.yaml}]");
    Path first = save("a.yaml", "tasks: [{pipeline: b.yaml}]");

    assertThatThrownBy(() -> run(first)).hasMessageEndingWith("cycle: a.yaml -> b.yaml -> a.yaml");
  }

  @Test
  void depthAndSizeAreBounded() throws IOException {
    save("p30.yaml", "tasks: [{script: s.sql}]");
    save("s.sql", "SELECT 1");
    for (int i = 0; i < 30; i++) {
      save("p" + i + ".yaml", "tasks: [&next {pipeline: p" + (i + 1) + ".yaml}, *next]");
    }

    assertThatThrownBy(() -> run(lake.folder().resolve("p0.yaml"))).hasMessageContaining("20 deep");
    assertThatThrownBy(() -> run(lake.folder().resolve("p12.yaml")))
        .hasMessageContaining("over the limit");
  }
}
