package io.tealrun;

import static io.tealrun.RuledTables.declare;
import static io.tealrun.RuledTables.defaulting;
import static io.tealrun.RuledTables.generated;
import static io.tealrun.RuledTables.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Generated, identity and default columns. */
class ComputedColumnsTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void createGenerated() throws IOException {
    sql("SELECT 1 AS k, TIMESTAMPTZ '2024-01-01' AS ts, DATE '2024-01-01' AS day, {x: 1} AS s LIMIT 0")
        .write()
        .mode(Mode.APPEND)
        .partitionBy("day")
        .property("delta.enableChangeDataFeed", "true")
        .property("delta.columnMapping.mode", "name")
        .saveAsTable("t");
    declare(lake, Map.of("day", generated("CAST(ts AS DATE)")));
  }

  private static String row(int key, int day) {
    return "SELECT %s AS k, TIMESTAMPTZ '2024-01-0%s 23:30:00' AS ts".formatted(key, day);
  }

  private List<String> days() {
    return lake.rows("SELECT k, day(day) FROM t ORDER BY k");
  }

  @Test
  void everyWayOfWritingComputesAGeneratedColumn() throws IOException {
    createGenerated();

    lake.overwrite("t", row(1, 1) + ", {x: 1} AS s");
    lake.append("t", row(2, 2));
    sql(row(3, 3)).write().mode(Mode.REPLACE_WHERE).where("day = '2024-01-03'").saveAsTable("t");
    sql(row(1, 4) + " UNION ALL " + row(4, 4)).write().mode(Mode.MERGE).key("k").saveAsTable("t");
    sql(
        "INSERT INTO t (k, ts, day) VALUES (5, '2024-01-05', DEFAULT), (6, '2024-01-06', '2024-01-06')");
    sql(
        "MERGE INTO t USING ("
            + row(2, 7)
            + " UNION ALL "
            + row(7, 7)
            + ") s USING (k) WHEN MATCHED THEN UPDATE SET ts = s.ts WHEN NOT MATCHED THEN INSERT BY NAME");

    assertThat(days()).containsExactly("1|4", "2|7", "3|3", "4|4", "5|5", "6|6", "7|7");
    assertThat(lake.rows("SELECT s.x FROM t WHERE k = 1")).containsExactly("1");
    assertThat(sql(row(1, 4)).write().mode(Mode.MERGE).key("k").saveAsTable("t").skipReason())
        .isPresent();
    sql(
        "MERGE INTO t USING ("
            + row(1, 4)
            + ") s USING (k) WHEN MATCHED THEN UPDATE SET ts = s.ts");
    assertThat(lake.commitFile("t", 7)).doesNotExist();
  }

  @Test
  void anUpdateReturnsAndFeedsTheFinalValue() throws IOException {
    createGenerated();
    lake.append("t", row(1, 1));

    assertThat(
            sql("UPDATE t SET ts = ts + INTERVAL 1 HOUR RETURNING day::VARCHAR").list(String.class))
        .containsExactly("2024-01-02");

    assertThat(lake.actions("t", 2, "cdc"))
        .map(file -> file.get("partitionValues").elements().next().asText())
        .containsExactlyInAnyOrder("2024-01-01", "2024-01-02");
    for (String wrong :
        List.of(
            "UPDATE t SET day = '2020-01-01'",
            "INSERT INTO t BY NAME " + row(2, 2) + ", NULL AS day")) {
      assertThatThrownBy(() -> sql(wrong))
          .isInstanceOf(CheckFailedException.class)
          .hasMessageContaining("generated column day");
    }
  }

  @Test
  void aGeneratedColumnFollowsTheConnectionsTimeZone() throws IOException {
    createGenerated();

    lake.connect(builder -> builder.timeZone(ZoneId.of("Asia/Tokyo")))
        .sql("INSERT INTO t (k, ts) VALUES (1, '2024-01-01 23:30:00+00')");

    assertThat(days()).containsExactly("1|2");
  }

  @Test
  void identityValuesGoOnFromTheMark() throws IOException {
    sql("CREATE TABLE t (id BIGINT NOT NULL, k INT, twice BIGINT)");
    declare(lake, Map.of("id", identity(10, -5, false), "twice", generated("id * 2")));

    lake.append("t", "SELECT 1 AS k");
    sql("INSERT INTO t VALUES (DEFAULT, 2, DEFAULT)");
    sql("SELECT unnest([2, 3]) AS k").write().mode(Mode.MERGE).key("k").saveAsTable("t");
    sql("MERGE INTO t USING (SELECT 4 AS k) s USING (k) WHEN NOT MATCHED THEN INSERT BY NAME");
    sql("SELECT 10 AS id, 0 AS k").write().mode(Mode.MERGE).key("id").saveAsTable("t");
    assertThat(lake.rows("FROM t ORDER BY k"))
        .containsExactly("10|0|20", "5|2|10", "0|3|0", "-5|4|-10");

    lake.con().restore("t", 1);
    lake.overwrite("t", "SELECT 5 AS k");
    assertThat(lake.rows("FROM t")).containsExactly("-10|5|-20");
    assertThat(
            List.<ThrowingCallable>of(
                () -> sql("INSERT INTO t (id, k) VALUES (DEFAULT, 1), (3, 1)"),
                () -> sql("SELECT 3 AS id").write().mode(Mode.MERGE).key("id").saveAsTable("t"),
                () ->
                    sql(
                        "MERGE INTO t USING (SELECT 3 AS id) s USING (id) WHEN NOT MATCHED THEN INSERT BY NAME")))
        .allSatisfy(write -> assertThatThrownBy(write).hasMessageContaining("ALWAYS AS IDENTITY"));
    assertThatThrownBy(() -> sql("UPDATE t SET id = 1")).hasMessageContaining("cannot be updated");
  }

  @Test
  void givenIdentityValuesAreNotGivenOutAgain() throws IOException {
    sql("CREATE TABLE t (id BIGINT, k INT)");
    declare(lake, Map.of("id", identity(1, 2, true)));

    sql(
        "INSERT INTO t VALUES (DEFAULT, 1), (1, 2), (-4, 3); INSERT INTO t VALUES (6, 4); INSERT INTO t (k) VALUES (5)");

    assertThat(lake.rows("SELECT id FROM t ORDER BY k")).containsExactly("3", "1", "-4", "6", "9");
    assertThatThrownBy(
            () -> sql("SELECT 2 AS id, 1 AS k").write().mode(Mode.MERGE).key("k").saveAsTable("t"))
        .hasMessageContaining("cannot be updated");
    sql("INSERT INTO t VALUES (9223372036854775807, 6)");
    assertThatThrownBy(() -> lake.append("t", "SELECT 7 AS k")).hasMessageContaining("overflow");
  }

  @ParameterizedTest
  @CsvSource({"append, true", "append, false", "merge, true", "statement, true"})
  void valuesThatTheMarkLacksAreNotGivenOutAgain(String write, boolean withStatistics)
      throws IOException {
    sql("CREATE TABLE t AS SELECT range AS id, range AS k FROM range(1, 3)");
    declare(lake, Map.of("id", identity(1, 1, true)));
    if (!withStatistics) {
      lake.editCommit("t", 0, log -> log.replace("maxValues", "unknown"));
    }
    assertThat(lake.append("t", "SELECT 3 AS k LIMIT 0").committed()).isFalse();

    switch (write) {
      case "append" -> lake.append("t", "SELECT 3 AS k");
      case "merge" -> sql("SELECT 3 AS k").write().mode(Mode.MERGE).key("k").saveAsTable("t");
      default ->
          sql(
              "MERGE INTO t USING (SELECT 3 AS k) s USING (k) WHEN NOT MATCHED THEN INSERT BY NAME");
    }

    assertThat(lake.rows("FROM t ORDER BY k")).containsExactly("1|1", "2|2", "3|3");
  }

  @Test
  void racingWritersGetDifferentIdentityValues() throws IOException {
    sql("CREATE TABLE t (id BIGINT, k BIGINT)");
    declare(lake, Map.of("id", identity(1, 1, false)));

    Stream.generate(() -> lake.connect(builder -> builder)).limit(3).toList().stream()
        .map(
            con ->
                CompletableFuture.runAsync(
                    () ->
                        IntStream.range(0, 2)
                            .forEach(i -> con.sql("INSERT INTO t (k) FROM range(5000)")),
                    work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(lake.rows("SELECT count(DISTINCT id), max(id) FROM t"))
        .containsExactly("30000|30000");
  }

  @Test
  void aDefaultStandsInForAMissingValueButNotForNull() throws IOException {
    sql("CREATE TABLE t (k INT, d DECIMAL(5, 1), s VARCHAR NOT NULL)");
    declare(lake, Map.of("d", defaulting("1.25"), "s", defaulting("\"it\\'s\"")));

    lake.overwrite("t", "SELECT 1 AS k");
    sql(
        "INSERT INTO t VALUES (2, NULL, DEFAULT), (3, DEFAULT, 'x'), (DEFAULT, 7, 'y'); UPDATE t SET d = DEFAULT WHERE s = 'y'");
    sql("SELECT unnest([2, 4]) AS k").write().mode(Mode.MERGE).key("k").saveAsTable("t");

    assertThat(lake.rows("FROM t"))
        .containsExactlyInAnyOrder(
            "1|1.3|it's", "2|NULL|it's", "3|1.3|x", "NULL|1.3|y", "4|1.3|it's");
    assertThatThrownBy(() -> sql("UPDATE t SET s = NULL")).hasMessageContaining("NOT NULL");
  }

  private Result sql(String text) {
    return lake.con().sql(text);
  }

  @Test
  void everyClauseOfAMergeGivesOutItsOwnIdentityValues() throws IOException {
    sql("CREATE TABLE t (id BIGINT, k INT)");
    declare(lake, Map.of("id", identity(1, 1, false)));
    sql("INSERT INTO t (k) VALUES (1), (2)");

    sql(
        """
        MERGE INTO t USING (VALUES (2), (3)) s(k) USING (k)
        WHEN MATCHED THEN INSERT (k) VALUES (20) WHEN NOT MATCHED THEN INSERT (k) VALUES (30)
        WHEN NOT MATCHED BY SOURCE THEN INSERT (k) VALUES (10)""");
    sql("INSERT INTO t (k) VALUES (40)");

    assertThat(lake.rows("SELECT id FROM t ORDER BY id"))
        .containsExactly("1", "2", "3", "4", "5", "6");
  }
}
