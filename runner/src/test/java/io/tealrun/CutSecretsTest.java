package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets in text that is cut, wrapped or quoted before it is shown. */
class CutSecretsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  /** The build sets it to {@code it's-Zq81 hush}. */
  private final String secret = Environment.secret("TEALRUN_TEST_SECRET");

  private static String failure(RunResult result) {
    var trace = new StringWriter();
    result.failure().orElseThrow().error().orElseThrow().printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeat('x', 49) || '$key'",
        "[repeat('x', 48) || '$key']",
        "{a: repeat('x', 45) || '$key'}",
        "repeat('x', 38) || ['$key']::VARCHAR || repeat('x', 38)",
        "to_json(['$key']::VARCHAR)::VARCHAR",
        "encode('$key')"
      })
  void anExampleOfAFailedCheckHoldsNoPartOfOne(String cell) {
    SqlTask task = lake.task("t", Mode.APPEND, "SELECT " + cell + " AS c, NULL::INT AS n");
    assertThat(failure(lake.run(task.param("key", secret).check(Check.notNull("n")))))
        .contains("***")
        .doesNotContain("Zq8", "5a7138");
  }

  @Test
  void aScriptsPlansAndRowsHoldNoPartOfOne() throws IOException {
    List<String> tables = new CopyOnWriteArrayList<>();
    var listener =
        new RunListener() {
          @Override
          public void queried(Task task, String table) {
            tables.add(table);
          }
        };
    var script = new StringBuilder();
    for (int padding = 0; padding < 150; padding += 4) {
      String text = "'" + "x".repeat(padding) + "${key}" + "x".repeat(150 - padding) + "'";
      script.append("SELECT ").append(text).append(" AS c;");
      script.append("EXPLAIN FROM range(9) r(i) WHERE i::VARCHAR = ").append(text).append(";");
    }
    Path file = Files.writeString(lake.folder().resolve("s.sql"), script);
    lake.connect(builder -> builder.listener(listener))
        .run(List.of(Task.script(file).param("key", secret)))
        .orThrow();
    assertThat(tables)
        .hasSize(76)
        .noneMatch(table -> table.contains("Zq81") || table.contains("hush"));
  }

  @Test
  void theEndOfOneThatWasCutIsMasked() {
    RunResult result =
        lake.run(
            Task.java(
                "t",
                task ->
                    Outcome.failure(
                        secret.substring(0, 10) + "... and ..." + secret.substring(4))));
    assertThat(failure(result)).contains("***... and ...***");
  }

  @Test
  void aDollarSignInOneStartsNoParameter() {
    String dollars = Environment.secret("TEALRUN_TEST_DOLLARS");
    lake.run(
            lake.task("t", Mode.REPLACE_WHERE, "SELECT 10 AS n")
                .where("n = length('" + dollars + "')"))
        .orThrow();
    assertThat(lake.rows("FROM t")).containsExactly("10");
  }

  @Test
  void namesAndWarningsHoldNone() throws IOException {
    List<String> told = new CopyOnWriteArrayList<>();
    var listener =
        new RunListener() {
          @Override
          public void warning(String text) {
            told.add(text);
          }

          @Override
          public void taskFinished(TaskResult result) {
            told.add(result.name());
          }
        };
    Path script =
        Files.writeString(
            lake.folder().resolve("s.sql"),
            "CREATE SEQUENCE \"$key\"; CREATE VIEW \"v$key\" AS SELECT 1");

    lake.connect(builder -> builder.listener(listener))
        .run(List.of(Task.script(script).param("key", secret)))
        .orThrow();

    assertThat(told).hasSize(4).noneMatch(text -> text.contains("hush"));
  }

  @Test
  void anErrorOfRegisterHoldsNone() {
    Source source = JdbcSource.of("jdbc:duckdb:", "SELECT $$" + secret + "$$::INT");

    assertThatThrownBy(() -> lake.con().register("x", source))
        .hasMessageContaining("***")
        .hasMessageNotContaining("hush");
  }
}
