package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void createTable() {
    lake.append("t", "FROM (VALUES (1, 'open', -5), (2, NULL, 5)) v(id, status, amount)");
  }

  private RunResult run(String task, String query) throws IOException {
    lake.task("t", Mode.APPEND, query);
    Path file =
        Files.writeString(
            lake.folder().resolve("sql/pipeline.yaml"),
            "params: {floor: 0}\ntasks:\n  - {sql: t, " + task + "}");
    return lake.con().run(PipelineFile.load(file).pipeline());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      not_null: [id, status] | SELECT 4700 + range AS id FROM range(7) | not_null [id, status] failed on 7 rows, such as | 4704
      unique: [id] | SELECT 2 AS id | unique [id] failed on 1 row | times
      unique: [id] | SELECT 4711 AS id FROM range(2) | unique [id] failed | 4711
      accepted_values: {status: [open, NO]} | SELECT unnest(['NO', 'lost']) AS status | accepted_values of status failed on 1 row | lost
      min_rows: 1 | FROM t LIMIT 0 | min_rows failed | returned 0
      sql: 'FROM $result WHERE amount < $floor' | SELECT -4711 AS amount | check 1 of t failed on 1 row | -4711
      not_null: [idd] | SELECT 3 AS id | not_null names idd | Did you mean 'id'?
      """)
  void aFailedCheckCommitsNothing(String check, String query, String problem, String example)
      throws IOException {
    List<Path> before = lake.contents("t");

    assertThatThrownBy(run("mode: append, checks: [{" + check + "}]", query)::orThrow)
        .hasMessageContainingAll(problem, example);
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      FLOAT          | 0.1, 0.20, 1e3               | 0.1, 0.2, 1000      | 0.3
      DOUBLE         | 0.12345678901234567, 1       | 0.12345678901234567 | 0.1
      INTEGER        | 01, 1.50                     | 1                   | 2
      DECIMAL(3, 1)  | 1.10, 1.250                  | 1.1                 | 1.3
      DECIMAL(38, 0) | 0.5, 2                       | 2                   | 1
      BIGINT         | 9007199254740993, 1e3        | 9007199254740993    | 9007199254740992
      VARCHAR        | 0.0000001, true              | 0.0000001, true     | 1E-7
      """)
  void acceptedValuesAreThoseOfTheColumnsType(String type, String accepted, String good, String bad)
      throws IOException {
    String task = "mode: overwrite, checks: [{accepted_values: {a: [" + accepted + "]}}]";
    String rows = "SELECT unnest(string_split('%s', ', '))::%s AS a";

    run(task, rows.formatted(good, type)).orThrow();

    assertThatThrownBy(run(task, rows.formatted(bad, type))::orThrow)
        .hasMessageContaining("failed on 1 row");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLOAT", "DOUBLE", "DECIMAL(3, 1)"})
  void anAcceptedFractionMayBeOfAnyJavaType(String type) {
    lake.run(
            lake.task("u", Mode.APPEND, "SELECT unnest([0.1, 0.2, 0.3])::" + type + " AS a")
                .check(Check.acceptedValues("a", 0.1, 0.2f).onFailure(Check.OnFailure.QUARANTINE)))
        .orThrow();

    assertThat(lake.rows("FROM u")).containsExactlyInAnyOrder("0.1", "0.2");
  }

  @ParameterizedTest
  @CsvSource({"BIGINT, DOUBLE", "DOUBLE, BIGINT", "'DECIMAL(30, 10)', FLOAT"})
  void aKeyIsNotFoundUnderTheNumberThatItRoundsTo(String type, String parentType)
      throws IOException {
    String small = type.startsWith("DECIMAL") ? "0.1" : "7";
    String rows = "SELECT unnest([" + small + ", 9007199254740993])::%s AS a";
    lake.append("parents", rows.formatted(parentType));

    assertThatThrownBy(
            run("mode: overwrite, checks: [{references: {a: parents.a}}]", rows.formatted(type))
                ::orThrow)
        .hasMessageContaining("failed on 1 row");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"mode: overwrite", "mode: merge, key: [id]", "mode: replace_where, where: id = 2"})
  void checksSeeTheNewRowsAndTheTableAsItWouldBe(String mode) throws IOException {
    lake.con().sql("CREATE SEQUENCE runs");
    String checks =
        "[{not_null: [status]}, {unique: [id]}, {min_rows: 1}, {accepted_values: {amount: [1]}}, {sql: 'FROM $result ANTI JOIN t USING (id)'}]";

    run(mode + ", checks: " + checks, "SELECT 2 AS id, 'paid' AS status, nextval('runs') AS amount")
        .orThrow();

    assertThat(lake.rows("SELECT amount, nextval('runs') FROM t WHERE id = 2"))
        .containsExactly("1|2");
  }

  @Test
  void anAcceptedValueThatItsColumnCannotHoldMatchesNothing() {
    String query = "SELECT DATE '2024-01-01' AS day, 0.5::DECIMAL(38, 30) AS share";
    Consumer<Check> write =
        check -> lake.con().sql(query).write().mode(Mode.APPEND).check(check).saveAsTable("fitted");

    write.accept(Check.acceptedValues("share", 0.5, 1_000_000_000_000L));
    write.accept(Check.acceptedValues("day", "2024-01-01 00:00:00"));

    assertThatThrownBy(
            () -> write.accept(Check.acceptedValues("day", "2024-01-01 10:00", "2024-01-02")))
        .isInstanceOf(CheckFailedException.class);
    assertThatThrownBy(() -> write.accept(Check.acceptedValues("day", "2024-01-01T00:01")))
        .hasMessageContaining("no value that day, which is DATE, can hold");
    assertThat(lake.rows("SELECT count(*) FROM fitted")).containsExactly("2");
  }
}
