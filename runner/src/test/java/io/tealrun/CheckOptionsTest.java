package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tealrun.internal.util.StoredText;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The check references, names, and warnings. */
class CheckOptionsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private Pipeline pipeline(String... tasks) throws IOException {
    return PipelineFile.load(
            Files.writeString(
                lake.folder().resolve("sql/p.yaml"),
                "tasks:\n - {" + String.join("}\n - {", tasks) + "}"))
        .pipeline();
  }

  private RunResult append(String query, String checks) throws IOException {
    return lake.con()
        .run(pipeline("sql: t, mode: append, query: \"" + query + "\", checks: [" + checks + "]"));
  }

  @Test
  void referencesTakesColumnsToOneTableTogetherAndLetsNullPass() throws IOException {
    lake.overwrite("dim.p", "FROM (VALUES (1, '7'), (2, '8')) v(x, y)");
    String check = "{references: {a: dim.p.x, b: dim.p.y}, name: known pair}";

    append("FROM (VALUES (1, 7), (9, NULL)) v(a, b)", check).orThrow();
    append("SELECT 1 AS a, 2 AS b", "{references: {a: dim.p.x, b: dim.p.x}}").orThrow();
    assertThatThrownBy(append("SELECT 1 AS a, 8 AS b", check)::orThrow)
        .hasMessageContaining(
            "Check 'known pair' (references [a, b] to dim.p [x, y]) failed on 1 row");
    assertThat(lake.rows("FROM t")).hasSize(3);
  }

  @Test
  void aSelfReferenceSeesTheTableAsItWillBeAndIsNoInput() throws IOException {
    String check = "{references: {boss: t.id}}";
    append("FROM (VALUES (1, NULL), (2, 1)) v(id, boss)", check).orThrow();
    append("SELECT 3 AS id, 2 AS boss", check).orThrow();
    Pipeline same =
        pipeline(
            "sql: t, mode: append, query: 'SELECT 3 AS id, 2 AS boss', checks: [" + check + "]");
    lake.con().run(same, RunOptions.DEFAULTS.changedOnly()).orThrow();

    assertThat(lake.rows("FROM t")).hasSize(3);
    assertThatThrownBy(
            () ->
                lake.con()
                    .sql("SELECT 4 AS id, 1 AS boss")
                    .write()
                    .mode(Mode.OVERWRITE)
                    .check(Check.references("boss", "dbo.t.id"))
                    .saveAsTable("t"))
        .isInstanceOf(CheckFailedException.class);
  }

  @Test
  void theReferencedTableIsAnInput() throws IOException {
    Pipeline both =
        pipeline(
            "sql: p, mode: ignore, query: SELECT 1 AS id",
            "sql: t, mode: overwrite, query: SELECT 1 AS a, checks: [{references: {a: p.id}}]");
    PlannedTask planned = lake.con().plan(both).tasks().get(1);
    assertThat(planned.reads()).containsExactly("dbo.p");
    assertThat(planned.after()).containsExactly(0);
    assertThat(planned.findings()).isEmpty();
    lake.con().run(both).orThrow();

    lake.overwrite("p", "SELECT 2 AS id");
    assertThat(lake.con().run(both, RunOptions.DEFAULTS.changedOnly()).succeeded()).isFalse();
    assertThat(
            lake.con()
                .plan(
                    pipeline(
                        "sql: t, mode: overwrite, query: SELECT 1 AS a, checks: [{references: {a: p.idd}}]"))
                .tasks()
                .get(0)
                .findings()
                .toString())
        .contains("ERROR", "Did you mean 'id'?");
  }

  @Test
  void warningsReachResultsAndTheListenerWithoutValues() throws IOException {
    String rest =
        ", query: SELECT 4711 AS a, checks: [{accepted_values: {a: [1]}, min_rows: 2, on_failure: warn}]";
    RunResult result =
        lake.con()
            .run(
                pipeline(
                    "sql: t, mode: append" + rest,
                    "sql: gold.v, mode: view" + rest,
                    "export: e, destination: ./e.csv" + rest));
    result.orThrow();
    assertThat(result.tasks())
        .hasSize(3)
        .allSatisfy(
            task ->
                assertThat(task.reason().orElseThrow())
                    .contains(
                        "Warning: Check accepted_values of a failed on 1 row", "min_rows failed")
                    .doesNotContain("4711"));

    List<String> heard = new ArrayList<>();
    var listener =
        new RunListener() {
          @Override
          public void warning(String text) {
            heard.add(text);
          }
        };
    lake.connect(builder -> builder.listener(listener))
        .sql("FROM t")
        .write()
        .mode(Mode.APPEND)
        .check(Check.unique("a").onFailure(Check.OnFailure.WARN).named("one a"))
        .saveAsTable("t");
    assertThat(heard).singleElement().asString().contains("'one a'").doesNotContain("4711");
    assertThat(lake.rows("FROM t")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      sql: t, mode: append | min_rows: 1, on_failure: quarantine | min_rows has no bad rows
      sql: t, mode: append | not_null: [a], on_failure: drop | fail, warn, quarantine
      sql: t, mode: append | name: x | belong to a check
      sql: t, mode: append | references: {a: p} | as in customers.id
      sql: t, mode: append | references: {a: p.id} | does not exist
      sql: t, mode: append | references: {a: p.x, b: p.x, c: p.y} | a check of its own
      sql: t, mode: append | not_null: [z], on_failure: quarantine | sees the query's columns
      sql: t, mode: append | sql: SELECT a FROM $result, on_failure: quarantine | whole, unchanged rows
      sql: t, mode: append | sql: SELECT * REPLACE (5 AS a) FROM $result, on_failure: quarantine | whole, unchanged rows
      sql: t, mode: merge, key: [a], delete_missing: true | not_null: [a], on_failure: quarantine | count as missing
      sql: gold.v, mode: view | not_null: [a], on_failure: quarantine | stores no rows
      export: e, destination: ./e.csv | not_null: [a], on_failure: quarantine | An export has no quarantine
      """)
  void refusesWhatItCannotDo(String task, String check, String problem) {
    assertThatThrownBy(
            () ->
                lake.con()
                    .run(
                        pipeline(
                            task + ", query: 'SELECT 1 AS a, 2 AS b', checks: [{" + check + "}]"))
                    .orThrow())
        .hasMessageContaining(problem);
    assertThat(lake.con().tables()).isEmpty();
  }

  @Test
  void storedTextStaysAsItIs() {
    assertThat(
            StoredText.of(
                List.of(
                    Check.notNull("a").onFailure(Check.OnFailure.FAIL),
                    Check.references("a", "p.id").named("n").onFailure(Check.OnFailure.WARN))))
        .isEqualTo(
            "[NotNull[columns=[a]], Configured[condition=References[columns=[a], table=p, keys=[id]], name=Optional[n], onFailure=WARN]]");
  }

  @Test
  void textChangesReachChecksThatHaveANameOrAnAction() {
    Check check = Check.sql("FROM a").named("n").onFailure(Check.OnFailure.WARN);
    assertThat(
            Task.sql("t", Mode.APPEND).check(check).options().withText(sql -> sql + "b").checks())
        .containsExactly(check.withCondition(Check.sql("FROM ab")));
  }

  @Test
  void aCheckTellsWhichColumnsOfTheRowsItNames() {
    assertThat(Check.acceptedValues("status", "open").named("known").columns())
        .containsExactly("status");
    assertThat(Check.references("customer", "customers.id").columns()).containsExactly("customer");
    assertThat(Check.minRows(1).columns()).isEmpty();
  }
}
