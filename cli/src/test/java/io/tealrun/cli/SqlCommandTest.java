package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlCommandTest {
  @TempDir Path folder;

  private Invocation tealrun(String... args) {
    return Invocation.of(Invocation.environment(folder, "shop"), args);
  }

  @Test
  void printsATableByDefault() {
    assertThat(tealrun("sql", "SELECT 'Tromsø' AS city").result()).contains("city", "Tromsø");
  }

  @Test
  void jsonKeepsNumbersExact() {
    String sql =
        "SELECT 9007199254740993::HUGEINT a, 0::DECIMAL(32,8) b, 'nan'::DOUBLE c, [{x: NULL::INT}] d, DATE '2024-01-02' e";

    assertThat(tealrun("sql", sql, "--format", "json").result())
        .isEqualTo(
            """
        [{"a":9007199254740993,"b":0.00000000,"c":"NaN","d":[{"x":null}],"e":"2024-01-02"}]
        """);
  }

  @Test
  void csvQuotesTextAndTellsNullFromEmpty() {
    assertThat(
            tealrun("sql", "SELECT 'a,\"b' a, '' b, NULL c, -1.50 d, [1, 2] e", "--format", "csv")
                .result())
        .isEqualTo("a,b,c,d,e\n\"a,\"\"b\",\"\",,-1.50,\"[1,2]\"\n");
  }

  @Test
  void csvKeepsFormulasAsTextUnlessVerbatim() {
    String sql = "SELECT '=1+1' a, '-5' b";

    assertThat(tealrun("sql", sql, "--format=csv").result()).isEqualTo("a,b\n'=1+1,-5\n");
    assertThat(tealrun("sql", sql, "--format=csv", "--verbatim").result())
        .isEqualTo("a,b\n=1+1,-5\n");
  }

  @Test
  void aFailedQueryExitsWith1AndNoStackTrace() {
    Invocation failed = tealrun("sql", "FROM absent");

    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).contains("absent").doesNotContain("\tat ");
  }

  @Test
  void aMissingWorkspaceIsBadUsage() {
    Invocation failed = Invocation.of(Map.of(), "sql", "SELECT 1", "--lakehouse=shop");

    assertThat(failed.status()).isEqualTo(2);
    assertThat(failed.err()).contains("Pass --workspace or set TEALRUN_WORKSPACE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "json"})
  void aFailedWriteIsAnError(String format) throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    var err = new ByteArrayOutputStream();
    var host =
        new Host(
            InputStream::nullInputStream,
            closed,
            new PrintStream(err, true, UTF_8),
            Invocation.environment(folder, "shop"),
            false);

    assertThat(Main.run(host, "sql", "SELECT 1", "--format", format)).isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("Cannot write to standard output");
  }

  @Test
  void aLakehousesUrlInTheEnvironmentIsHeeded() {
    // It goes on too far, and so is refused before any request.
    String url = "abfss://Analytics@onelake.dfs.fabric.microsoft.com/Sales.Lakehouse/Tables/dbo";

    Invocation failed = Invocation.of(Map.of("TEALRUN_WORKSPACE", url), "sql", "SELECT 1");

    assertThat(failed.status()).isEqualTo(2);
    assertThat(failed.err()).contains("goes on past Tables");
  }

  @Test
  void aMissingTableIsPutDownToTheMissingLakehouse() {
    assertThat(
            List.of(
                Invocation.of(Map.of(), "sql", "FROM revenue"),
                Invocation.piped("FROM revenue;".getBytes(UTF_8), Map.of(), "sql")))
        .allSatisfy(
            query -> {
              assertThat(query.status()).isEqualTo(1);
              assertThat(query.err()).contains("revenue does not exist", "No lakehouse was given");
            });
  }
}
