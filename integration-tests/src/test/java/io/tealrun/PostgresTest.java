package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("interop")
@Timeout(180)
class PostgresTest {
  private static Postgres postgres;

  @TempDir Path folder;
  private Tealrun con;

  @BeforeAll
  static void start() throws IOException {
    postgres = new Postgres();
  }

  @AfterAll
  static void stop() throws IOException {
    postgres.close();
  }

  @BeforeEach
  void open() {
    con = connect(folder);
  }

  @AfterEach
  void close() {
    con.close();
  }

  @Test
  void valuesAndNullsStayExactInAnyJvmZone() {
    String[][] cases = {
      {"true", "BOOLEAN true"},
      {"(-32768)::int2", "SMALLINT -32768"},
      {"9007199254740993", "BIGINT 9007199254740993"},
      {"0.1::float4", "FLOAT 0.1"},
      {"'NaN'::float8", "DOUBLE nan"},
      {"(-1.5)::numeric(4,2)", "DECIMAL(4,2) -1.50"},
      {
        "(-1234567890123456789012345678.0123456789)::numeric(38,10)",
        "DECIMAL(38,10) -1234567890123456789012345678.0123456789"
      },
      {"1.5", "DECIMAL(38,18) 1.500000000000000000"},
      {"1 / 3.0", "DECIMAL(38,20) 0.33333333333333333333"},
      {"1e30::numeric(60,2)", "DECIMAL(38,7) 1000000000000000000000000000000.0000000"},
      {"'é😀'", "VARCHAR é😀"},
      {"date '1582-10-10'", "DATE 1582-10-10"},
      {"date '0044-03-15 BC'", "DATE 0044-03-15 (BC)"},
      {"timestamp '2024-03-10 02:30:00.123456'", "TIMESTAMP 2024-03-10 02:30:00.123456"},
      {"timestamp '0001-01-01 00:00:00.000001'", "TIMESTAMP 0001-01-01 00:00:00.000001"},
      {
        "timestamptz '1800-01-01 05:30:00.5+05:30'",
        "TIMESTAMP WITH TIME ZONE 1800-01-01 00:00:00.5+00"
      },
      {"timestamptz '2024-01-01 01:00Z'::date", "DATE 2024-01-01"},
      {"time '24:00'", "VARCHAR 24:00:00"},
      {
        "'f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid",
        "VARCHAR f0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
      },
      {"'\\x00ff'::bytea", "BLOB \\x00\\xFF"},
      {"'{\"a\": 1.10}'::jsonb", "VARCHAR {\"a\": 1.10}"},
      {"ARRAY[1, NULL]", "INTEGER[] [1, NULL]"},
      {"'{}'::text[]", "VARCHAR[] []"},
      {"ARRAY['a', NULL]", "VARCHAR[] [a, NULL]"},
      {"ARRAY[1.5]::numeric(4,2)[]", "DECIMAL(4,2)[] [1.50]"},
      {"ARRAY[date '1500-01-01']", "DATE[] [1500-01-01]"},
      {
        "ARRAY[timestamp '1500-01-01 00:00:00.000001']",
        "TIMESTAMP[] ['1500-01-01 00:00:00.000001']"
      },
      {
        "ARRAY[timestamptz '1969-12-31 23:59:59.999999Z']",
        "TIMESTAMP WITH TIME ZONE[] ['1969-12-31 23:59:59.999999+00']"
      },
    };
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < cases.length; i++) {
      columns.add(cases[i][0] + " AS c" + i);
    }
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      run(
          load(
                  "SELECT * FROM generate_series(1, 2) n LEFT JOIN (SELECT "
                      + String.join(", ", columns)
                      + ") v ON n = 1",
                  Mode.OVERWRITE)
              .timestampNtz());
    } finally {
      TimeZone.setDefault(before);
    }

    assertThat(
            rows(
                "SELECT unnest([*COLUMNS(*)]) FROM (SELECT typeof(COLUMNS('^c')) || ' ' || COLUMNS('^c')::VARCHAR FROM t WHERE n = 1)"))
        .containsExactlyElementsOf(Stream.of(cases).map(pair -> pair[1]).toList());
    assertThat(rows("SELECT n::VARCHAR FROM t WHERE COLUMNS('^c') IS NULL")).containsExactly("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'NaN'::numeric | NaN",
        "1e38 | 39 digits",
        "date 'infinity' | infinite",
        "timestamptz '-infinity' | infinite",
        "ARRAY[[1], [2]] | dimension",
        "interval '1 month' | interval",
        "1::money | money",
        "point(1, 2) | point",
        "B'101' | bit"
      })
  void whatCannotBeExactNamesTheColumnAndACast(String value, String cause) {
    assertThatThrownBy(() -> run(load("SELECT " + value + " AS odd", Mode.OVERWRITE)))
        .hasMessageContainingAll("Column odd", cause, "CAST(odd AS varchar)");
  }

  @Test
  void parametersAreBoundAndTheDatabasesOwnSyntaxIsLeft() {
    run(
        load(
                "SELECT $who::text a, $day + 1 b, $$ $who? $$ c, '{\"k\": 1}'::jsonb ? 'k' d, 2 IN $ids e, '$1?' f -- $none",
                Mode.OVERWRITE)
            .param("who", "O'Brien'; --")
            .param("day", LocalDate.of(2024, 2, 28))
            .param("ids", List.of(1, 2)));

    assertThat(rows("SELECT concat_ws('|', *COLUMNS(*)) FROM t"))
        .containsExactly("O'Brien'; --|2024-02-29| $who? |true|true|$1?");
  }

  @Test
  void anUnsizedNumericThatLaterNeedsMorePlacesGivesAStepThatWorks() {
    run(load("SELECT 1.5 AS share", Mode.APPEND));
    LoadTask third = load("SELECT 1 / 3.0 AS share", Mode.APPEND);

    String message =
        String.valueOf(
            org.assertj.core.api.Assertions.catchThrowable(() -> run(third)).getMessage());
    Matcher step =
        Pattern.compile("CREATE OR REPLACE TABLE .*? FROM [\\w.\"]*[\\w\"]").matcher(message);
    assertThat(step.find()).as(message).isTrue();
    con.sql(step.group());
    run(third);

    assertThat(rows("SELECT rtrim(share::VARCHAR, '0') FROM t ORDER BY share"))
        .containsExactly("0.33333333333333333333", "1.5");
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp, Europe/Oslo",
    "timestamp, +02:00",
    "timestamp, -05:00",
    "timestamptz, Asia/Tokyo"
  })
  void aWatermarkLoadsEachRowOnceInAnyZones(String type, String zone) throws SQLException {
    String url = postgres.url() + "?user=teal&password=" + Postgres.PASSWORD;
    try (var db = new DatabaseLoads(url, folder.resolve("zoned"), "America/New_York", zone)) {
      db.execute("DROP TABLE IF EXISTS src", "CREATE TABLE src (id int, seen " + type + ")");
      db.assertEachRowLoadsOnce(
          "seen > $last", "'2024-10-27 02:30'", "'2024-10-27 02:30:00.000001'");
    }
  }

  @Test
  void everyModeAndChecksApply() {
    run(load("SELECT 1 id, 'a' v", Mode.OVERWRITE));
    run(load("SELECT 2 id, 'b' v", Mode.APPEND));
    run(load("SELECT 9 id, 'x' v", Mode.IGNORE));
    run(load("SELECT 1 id, 'c' v UNION SELECT 3, 'd'", Mode.MERGE).key("id"));
    run(load("SELECT 4 id, 'e' v", Mode.REPLACE_WHERE).where("id > 2"));
    assertThatThrownBy(
            () -> run(load("SELECT 5 id, NULL::text v", Mode.APPEND).check(Check.notNull("v"))))
        .hasMessageContaining("v");

    assertThat(rows("SELECT id || v FROM t ORDER BY id")).containsExactly("1c", "2b", "4e");
  }

  @Test
  void overlappingIncrementalRunsLoadEachRowOnce() throws Exception {
    Task task =
        Task.load(
            "t",
            postgres
                .source("SELECT id FROM source WHERE id > $last")
                .paramFrom(
                    "last", "CREATE VIEW IF NOT EXISTS t(id) AS SELECT 0; SELECT max(id) FROM t"),
            Mode.APPEND);
    try (Connection other = postgres.connect();
        Statement sql = other.createStatement();
        Tealrun second = connect(folder)) {
      sql.execute("CREATE TABLE source (id int)");
      other.setAutoCommit(false);
      for (int round = 1; round <= 2; round++) {
        // Both runs have read their watermark by the time that they wait for this lock.
        sql.execute("LOCK source; INSERT INTO source VALUES (" + round + ")");
        List<CompletableFuture<RunResult>> runs =
            Stream.of(con, second)
                .map(
                    each ->
                        CompletableFuture.supplyAsync(
                            () -> each.run(List.of(task)), work -> new Thread(work).start()))
                .toList();
        postgres.await("SELECT count(*) = 2 FROM pg_locks WHERE NOT granted");
        other.commit();
        runs.forEach(run -> run.join().orThrow());
      }
    }

    assertThat(rows("SELECT id::VARCHAR FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void aTimeOutCancelsTheStatementEvenInALaterFetch() throws Exception {
    assertThat(
            con.run(
                    List.of(
                        load(
                                "SELECT n, pg_sleep(n / 500 * 600)::text s FROM generate_series(1, 500) n",
                                Mode.APPEND)
                            .timeout(Duration.ofSeconds(2))))
                .succeeded())
        .isFalse();

    postgres.await("SELECT count(*) = 0 FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
  }

  @Test
  void errorsAndTextNeverHoldThePassword() {
    for (JdbcSource source :
        List.of(
            postgres.source("SELECT 1 a").password("hunter2"),
            postgres.source("SELECT '" + Postgres.PASSWORD + "'::int a"),
            JdbcSource.of(postgres.url() + "?user=teal&password=hunter2", "SELECT 1 a"),
            JdbcSource.of(postgres.url().replace("//", "//teal:hunter2@"), "SELECT 1 a"),
            JdbcSource.of("jdbc:none://127.0.0.1;pwd={hunter2}", "SELECT 1 a"))) {
      var trace = new StringWriter();
      org.assertj.core.api.Assertions.catchThrowable(() -> run(Task.load("t", source, Mode.APPEND)))
          .printStackTrace(new PrintWriter(trace));

      assertThat(trace.toString())
          .contains("127.0.0.1")
          .doesNotContain("hunter2", Postgres.PASSWORD);
      assertThat(source.toString()).doesNotContain("hunter2");
    }
  }

  @Test
  void fiveMillionRowsLoadInASmallHeap() throws Exception {
    try (var child =
        ChildJvm.start(
            folder,
            Map.of("JAVA_TOOL_OPTIONS", "-Xmx256m"),
            BigLoad.class,
            folder.toString(),
            postgres.url())) {
      child.awaitSuccess();
    }

    assertThat(rows("SELECT concat_ws('|', count(*), sum(id), sum(amount)) FROM t"))
        .containsExactly("5000000|12500002500000|125000025000.00");
  }

  static final class BigLoad {
    public static void main(String[] args) {
      JdbcSource source =
          JdbcSource.of(
              args[1],
              "SELECT id, (id * 0.01)::numeric(12,2) amount, 'customer ' || id AS name, timestamptz '2024-01-01Z' + id * interval '1 s' AS seen FROM generate_series(1, 5000000) id");
      try (Tealrun con = connect(Path.of(args[0]))) {
        con.run(
                List.of(
                    Task.load(
                        "t", source.user("teal").password(Postgres.PASSWORD), Mode.OVERWRITE)))
            .orThrow();
      }
    }
  }

  private static Tealrun connect(Path folder) {
    return Tealrun.builder().workspace(folder).lakehouse("test").memoryLimit("400MB").build();
  }

  private static LoadTask load(String query, Mode mode) {
    return Task.load("t", postgres.source(query), mode);
  }

  private void run(Task task) {
    con.run(List.of(task)).orThrow();
  }

  private List<String> rows(String query) {
    return con.sql(query).list(String.class);
  }
}
