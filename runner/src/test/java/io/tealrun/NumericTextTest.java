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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parameters that look like numbers, outside quotes. */
class NumericTextTest {
  @RegisterExtension final TestLake lake = new TestLake();

  @BeforeEach
  void fill() {
    lake.overwrite(
        "codes",
        "FROM (VALUES ('007', 1), ('7', 7), ('0007', 9), ('+7', 10), ('8', 11), ('08', 12)) t(code, n)");
  }

  private RunResult run(String task, String sql, String value) throws IOException {
    lake.task("out", Mode.OVERWRITE, sql);
    lake.task("codes", Mode.OVERWRITE, sql);
    Path file =
        Files.writeString(
            lake.folder().resolve("sql/p.yaml"), "{params: {eight: 8}, tasks: [" + task + "]}");
    return lake.con().run(PipelineFile.load(file, Map.of("v", value)).pipeline());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      code = $v                                 | 007       | 007
      code = $v                                 | +7        | +7
      code = $v                                 | '7'       | 7
      $v = code                                 | 007       | 007
      code == ($v)                              | '7'       | 7
      NOT code <> $v                            | '7'       | 7
      NOT code != $v                            | '7'       | 7
      code IS NOT DISTINCT FROM $v              | '7'       | 7
      code IN ($v)                              | '7'       | 7
      code IN (SELECT $v)                       | 007       | 007
      code IN ($v, $eight)                      | 007       | 007 8
      (code, n) = ($v, n)                       | '7'       | 7
      code = coalesce($v, NULL)                 | '7'       | 7
      CASE code WHEN $v THEN true END           | '7'       | 7
      nullif(code, $v) IS NULL                  | '7'       | 7
      code = $v::VARCHAR                        | 007       | 007
      code = CAST($v AS VARCHAR)                | 007       | 007
      code IN $v                                | [007, 8]  | 007 8
      code IN (SELECT unnest($v))               | [007, 8]  | 007 8
      n IN $v                                   | [09, 10]  | +7 0007
      n IN $v                                   | [08, 09]  | 0007
      n = $v                                    | 09        | 0007
      n = $v                                    | '7'       | 7
      n = $v + 2                                | 07        | 0007
      n < $v                                    | 1.40      | 007
      n BETWEEN 8 AND $v                        | 9.60      | 0007
      n * $v = 7.7                              | 1.10      | 7
      n = $v::DOUBLE                            | 1e1       | +7
      n = month(make_date(2024, $v, 1))         | 09        | 0007
      true ORDER BY n LIMIT $v                  | '2'       | 007 7
      true ORDER BY n LIMIT $v                  | 02        | 007 7
      """)
  void selectsWhatWasMeant(String condition, String value, String codes) throws IOException {
    run("{sql: out, mode: overwrite}", "FROM codes WHERE " + condition, value).orThrow();
    assertThat(lake.rows("SELECT code FROM out")).containsExactlyInAnyOrder(codes.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"1.10,1.10 DECIMAL", "'10',10 INTEGER"})
  void isStoredAsItWasTyped(String value, String stored) throws IOException {
    run("{sql: out, mode: overwrite}", "SET VARIABLE x = $v; SELECT $x AS v", value).orThrow();
    assertThat(lake.rows("SELECT v || ' ' || typeof(v) FROM out").get(0)).startsWith(stored);
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "7", "+7", "0007"})
  void replacesOnlyItsOwnCode(String code) throws IOException {
    run("{sql: codes, mode: replace_where, where: code = $v}", "SELECT '$v' AS code, 0 AS n", code)
        .orThrow();
    assertThat(lake.rows("SELECT code FROM codes"))
        .containsExactlyInAnyOrder("007", "7", "0007", "+7", "8", "08");
    assertThat(lake.rows("SELECT code FROM codes WHERE n = 0")).containsExactly(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      FROM codes WHERE code = $v       | 7.0
      FROM codes WHERE code = $v       | 7e0
      FROM codes WHERE code IN ($v, 8) | 007
      SELECT $v AS code                | 1e3
      SELECT $v AS code                | 007
      SELECT greatest($v, $v) AS code  | 09
      SELECT [$v, 7] AS code           | 007
      FROM codes WHERE code = coalesce($v, 0) | 007
      """)
  void isRefusedWhereItCouldBeEither(String sql, String value) {
    assertThatThrownBy(() -> run("{sql: out, mode: overwrite}", sql, value))
        .isInstanceOf(InvalidPipelineException.class)
        .hasMessageContainingAll("out.sql:1 cannot use $v", "Quote");
  }

  @Test
  void textInAListFromJavaKeepsItsZeros() {
    assertThat(lake.con().sql("SELECT unnest(?)", List.of("007", 7)).list(Object.class))
        .containsExactly("007", "7");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"code = CASE WHEN true THEN $v END", "code = 7", "code IN (7, 8) AND n < 11"})
  void whereNeverTakesDifferentCodesForOneNumber(String where) throws IOException {
    RunResult result =
        run(
            "{sql: codes, mode: replace_where, where: '" + where + "'}",
            "SELECT '7' AS code, 0 AS n",
            "7");

    assertThatThrownBy(result::orThrow)
        .hasMessageContainingAll("compares the text code with a number", "Quote");
    assertThat(lake.rows("FROM codes")).hasSize(6);
  }

  @ParameterizedTest
  @CsvSource({"code = 5, 7", "code::INT = 7 OR n = 0, 3", "n = $v OR n = 0, 7"})
  void whereComparesNumbersThatLeaveNoDoubt(String where, int rows) throws IOException {
    run(
            "{sql: codes, mode: replace_where, where: '" + where + "'}",
            "SELECT '05' AS code, 0 AS n",
            "0.25")
        .orThrow();

    assertThat(lake.rows("FROM codes")).hasSize(rows);
  }
}
