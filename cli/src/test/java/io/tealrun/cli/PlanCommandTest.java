package io.tealrun.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanCommandTest {
  @TempDir Path folder;

  @Test
  void plansAScriptWithoutALakehouse() throws IOException {
    String script =
        write(
            "CREATE TABLE summary AS FROM orders LIMIT $n; CREATE TABLE by_customer AS FROM orders; CREATE TABLE by_month AS FROM summary");

    assertThat(
            Invocation.of(Map.of(), "plan", script, "--param", "n=7", "--format", "json").result())
        .startsWith("{\"stages\":[[\"summary\",\"by_customer\"],[\"by_month\"]]")
        .doesNotContain("LIMIT");
    assertThat(Invocation.of(Map.of(), "plan", script, "--param", "n=7", "--sql").result())
        .contains(
            "Stage 2\n  by_month: ",
            "reads dbo.summary",
            "not checked: there is no lakehouse",
            "FROM orders LIMIT 7;");
    assertThat(
            Invocation.of(Map.of(), "plan", script, "--param", "n=7", "--format", "dot").result())
        .contains("digraph", "by_month");
    assertThat(
            Invocation.of(Map.of(), "plan", script, "--param", "n=7", "--format", "svg").result())
        .contains("<svg", "by_month");
  }

  @Test
  void reportsAnErrorAndCreatesNothing() throws IOException {
    Path workspace = folder.resolve("lake");
    Invocation plan =
        Invocation.of(
            Invocation.environment(workspace, "retail"),
            "plan",
            write("CREATE TABLE a AS SELECT 1 AS id;\nCREATE TABLE b AS SELECT idd FROM a"));

    assertThat(plan.status()).isEqualTo(2);
    assertThat(plan.out())
        .contains("error: ", "script.sql:2", "idd", "Tasks: 2, with errors: 1, not checked: 0.");
    assertThat(workspace).doesNotExist();
  }

  private String write(String sql) throws IOException {
    return Files.writeString(folder.resolve("script.sql"), sql).toString();
  }
}
