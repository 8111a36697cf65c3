package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Results that are read by chunks are the same as those read through JDBC, as small ones are. */
class ResultsInBulkTest {
  private static final String VALUES =
      """
      SELECT i,
        [true, false, NULL][i % 3 + 1] AS flag,
        [-128, 127, 0, NULL][i % 4 + 1]::TINYINT AS tiny,
        [-32768, 32767, NULL][i % 3 + 1]::SMALLINT AS small,
        (hash(i) % 4294967296 - 2147483648::HUGEINT)::INTEGER AS whole,
        [-9223372036854775808, 9223372036854775807, -1, 10, NULL][i % 5 + 1]::BIGINT AS big,
        (i - 500)::HUGEINT * 100000000000000000000000000 AS huge,
        ['nan', '-0.0', '1e30', '0.1', NULL][i % 5 + 1]::FLOAT AS single,
        ['-inf', '-0.0', '1e300', '0.1', NULL][i % 5 + 1]::DOUBLE AS wide,
        ((i - 500) / 100)::DECIMAL(4, 2) AS d4,
        ((i - 500) / 1000000)::DECIMAL(9, 9) AS d9,
        ['-0.999999999999999999', '0', '0.000000000000000001'][i % 3 + 1]::DECIMAL(18, 18) AS d18,
        ['-999999999999999999', '0', NULL][i % 3 + 1]::DECIMAL(18, 0) AS d180,
        ['-12345678901234567890.05', '0.01', NULL][i % 3 + 1]::DECIMAL(38, 2) AS d38,
        ['', NULL, 'twelve bytes', 'thirteen byte', '=1+1', '-5', '-a;"b"', 'größer 🦆 als zwölf', '"', chr(10) || chr(0) || '\\',
          'a long one, ' || i][i % 11 + 1] AS text,
        ['infinity', '-infinity', '0001-01-01 (BC)', '0002-03-04 (BC)', '9999-12-31', '10000-01-01', '1582-10-10', NULL][i % 8 + 1]::DATE AS day,
        ['infinity', '-infinity', '1500-01-01 00:00:00.000001', '2024-03-31 02:30:00', NULL][i % 5 + 1]::TIMESTAMP AS clock,
        clock::TIMESTAMPTZ AS instant
      FROM (SELECT range % 999 AS i FROM range(?))""";

  @RegisterExtension final TestLake lake = new TestLake();

  @Test
  void everyValueIsTheSame() {
    Result result =
        lake.connect(builder -> builder.timeZone(ZoneId.of("Asia/Tokyo"))).sql(VALUES, 5_000);

    assertThat(result.list(Map.class)).hasSize(5_000).isEqualTo(result.maps());
  }

  @ParameterizedTest
  @EnumSource
  void theTextIsTheSameAndInOrder(TextFormat format) throws IOException {
    String few = text(lake.con().sql(VALUES + " LIMIT 999", 999), format);
    boolean json = format == TextFormat.JSON;
    String head = json ? "[" : few.substring(0, few.indexOf('\n') + 1);
    String tail = json ? "]\n" : "";
    String rows = few.substring(head.length(), few.length() - tail.length());

    assertThat(text(lake.con().sql(VALUES, 40 * 999), format))
        .isEqualTo(head + String.join(json ? "," : "", Collections.nCopies(40, rows)) + tail);
  }

  @Test
  void noRowsGiveAHeaderOrAnEmptyArray() throws IOException {
    Result none = lake.con().sql("SELECT range AS n FROM range(0)");

    assertThat(text(none, TextFormat.CSV)).isEqualTo("n\n");
    assertThat(text(none, TextFormat.JSON)).isEqualTo("[]\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"error('too late')|too late", "concat('x', range)::INTEGER|x2999999"})
  void aFailureInALateRowIsNoEndOfTheRows(String late, String message) {
    Result result =
        lake.con()
            .sql(
                "SELECT CASE WHEN range < 2999999 THEN 1 ELSE "
                    + late
                    + " END FROM range(3000000)");

    assertThatThrownBy(() -> result.list(int.class))
        .isInstanceOf(QueryException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(() -> result.writeTo(OutputStream.nullOutputStream(), TextFormat.JSON))
        .hasMessageContaining(message);
  }

  @Test
  void closingTheConnectionFailsItsRows() {
    Tealrun con = lake.connect(builder -> builder);
    try (Rows rows = con.sql("FROM range(1000000)").rows()) {
      rows.next();
      con.close();

      assertThat(rows.get(0)).isEqualTo(0L);
      assertThatThrownBy(rows::next).isInstanceOf(CancelledException.class);
    }
  }

  @Test
  void aTableThatIsReplacedMeanwhileIsReadByItsOwnColumns() {
    List<String> versions =
        List.of(
            "1::DECIMAL(9, 1) AS a, 2 AS b",
            "1::DECIMAL(9, 3) AS a, 2 AS b",
            "2 AS b, 1 AS a",
            "2 AS b, 1 AS a, [3] AS c");
    IntConsumer replace =
        i -> lake.con().sql("CREATE OR REPLACE TEMP TABLE t AS SELECT " + versions.get(i % 4));
    replace.accept(0);
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(() -> IntStream.range(0, 300).forEach(replace));

    while (!writer.isDone()) {
      Map<?, ?> row = lake.con().sql("FROM t").list(Map.class).get(0);
      assertThat(String.valueOf(row.get("a"))).isIn("1", "1.0", "1.000");
    }
    writer.join();
  }

  @Test
  @Timeout(60)
  void closingRowsStopsTheThreadThatReadsThem() {
    Rows rows = lake.con().sql("SELECT md5(range::VARCHAR) FROM range(100000000000)").rows();
    var reading = new CompletableFuture<Boolean>();
    CompletableFuture<Void> reader =
        CompletableFuture.runAsync(
            () -> {
              while (rows.next()) {
                reading.complete(true);
              }
            });

    reading.join();
    rows.close();

    assertThatThrownBy(reader::join).hasCauseInstanceOf(TealrunException.class);
  }

  private static String text(Result result, TextFormat format) throws IOException {
    var out = new ByteArrayOutputStream();
    result.writeTo(out, format);
    return out.toString(UTF_8);
  }
}
