package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Spark reads what tealrun writes. */
@Tag("interop")
class SparkReadsTest {
  private static final String EVERY_TYPE =
      """
      SELECT true AS flag, (-128)::TINYINT AS i8, 32767::SMALLINT AS i16, 1 AS i32,
        9223372036854775807 AS i64, 200::UTINYINT AS u8, 65535::USMALLINT AS u16,
        4294967295::UINTEGER AS u32, 18446744073709551615::UBIGINT AS u64,
        9007199254740993::HUGEINT AS huge, 0.1::FLOAT AS f32, 'NaN'::DOUBLE AS f64,
        1.5::DECIMAL(4,1) AS d4, -1.25::DECIMAL(9,2) AS d9, 0.001::DECIMAL(18,3) AS d18,
        -1234567890123456.5::DECIMAL(38,16) AS d38, 'é😀' AS words, '\\x00\\xFF'::BLOB AS bytes,
        DATE '1500-02-28' AS old_day, TIMESTAMPTZ '1500-01-02 03:04:05.678901+00' AS instant,
        '6ccd780c-baba-1026-9564-5b8c656024db'::UUID AS guid, 'b'::ENUM('a', 'b') AS choice,
        '{"a": 1}'::JSON AS document, [1, NULL, 3]::INT[3] AS triple, []::INT[] AS nothing
      """;

  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void everyTypeAtAnyDepth() {
    String rows =
        "SELECT *, v AS struct_of, [v, NULL] AS list_of, MAP {'k': [v]} AS map_of FROM (%s) v UNION ALL BY NAME SELECT 2 AS i32"
            .formatted(EVERY_TYPE);
    lake.write(Mode.OVERWRITE, rows);

    lake.assertBothRead(rows);
  }

  @Test
  void wallClocks() {
    lake.writer(
            Mode.OVERWRITE,
            """
            SELECT TIMESTAMP '1969-12-31 23:59:59.999999' AS us, ['2024-03-31 02:30:00'::TIMESTAMP_S] AS s
            """)
        .timestampNtz()
        .saveAsTable("t");

    lake.assertSparkReads(
        "SELECT * FROM $t",
        """
        SELECT TIMESTAMP '1969-12-31 23:59:59.999999' AS us, [TIMESTAMP '2024-03-31 02:30:00'] AS s
        """);
  }

  @Test
  void everyModeAndItsHistory() throws IOException {
    lake.con()
        .run(
            List.of(
                lake.task("create", Mode.IGNORE, "SELECT 1 AS id"),
                lake.task("add", Mode.APPEND, "SELECT unnest([2, 3]) AS id"),
                lake.task("skip", Mode.IGNORE, "SELECT 4 AS id"),
                lake.task("replace", Mode.OVERWRITE, "SELECT id * 10 AS id, 'x' AS tag FROM t")))
        .orThrow();

    lake.assertBothRead("SELECT unnest([10, 20, 30]) AS id, 'x' AS tag");
    lake.assertSparkReads("SELECT * FROM $t VERSION AS OF 1", "SELECT unnest([1, 2, 3]) AS id");
    assertThat(lake.spark("DESCRIBE HISTORY $t"))
        .map(
            commit ->
                Stream.of(
                        "/operation",
                        "/operationParameters/mode",
                        "/operationMetrics/numOutputRows",
                        "/operationParameters/task")
                    .map(field -> commit.at(field).asText())
                    .collect(joining(" ")))
        .containsExactly(
            "WRITE Overwrite 3 t__replace", "WRITE Append 2 t__add", "WRITE Ignore 1 t__create");
  }

  @Test
  void namesThatNeedColumnMapping() {
    String rows =
        """
        SELECT 1 AS "Order ID", [{'a b': 2}] AS "price (EUR)", MAP {'k': {'c=d': 3}} AS m, {'x,y': 4} AS "a.b"
        """;
    lake.write(Mode.OVERWRITE, "SELECT 0 AS plain");
    lake.writer(Mode.OVERWRITE, rows).property("delta.columnMapping.mode", "name").saveAsTable("t");
    lake.write(Mode.APPEND, "SELECT 5 AS \"order id\"");

    lake.assertSparkReads("SELECT * FROM $t WHERE `Order ID` = 1 AND `a.b`.`x,y` = 4", rows);
    lake.assertBothRead(rows + " UNION ALL BY NAME SELECT 5 AS \"Order ID\"");
  }

  @Test
  void aCheckpointWithoutTheCommitsBeforeIt() throws IOException {
    lake.writer(Mode.OVERWRITE, "SELECT -1 AS id")
        .property("delta.checkpointInterval", "3")
        .saveAsTable("t");
    lake.write(Mode.OVERWRITE, "SELECT 0 AS id");
    for (int id = 1; id <= 3; id++) {
      lake.write(Mode.APPEND, "SELECT " + id + " AS id");
    }
    for (int version = 0; version < 3; version++) {
      Files.delete(lake.commitFile(version));
    }

    lake.assertSparkReads("SELECT * FROM $t WHERE id <> 2", "SELECT unnest([0, 1, 3]) AS id");
  }

  @Test
  void mergedSchemasAndSortedFiles() {
    lake.write(Mode.OVERWRITE, "SELECT 1 AS id, {'a': 1} AS s");
    lake.writer(
            Mode.APPEND, "SELECT unnest([3, 2]) AS id, {'b': 'x', 'a': 2} AS s, 7 AS \"new one\"")
        .mergeSchema()
        .property("delta.columnMapping.mode", "name")
        .sortBy("id")
        .saveAsTable("t");

    lake.assertBothRead(
        """
        FROM (VALUES (1, {'a': 1, 'b': NULL}, NULL), (2, {'a': 2, 'b': 'x'}, 7), (3, {'a': 2, 'b': 'x'}, 7))
          v(id, s, "new one")
        """);
  }

  @Test
  void awkwardPartitionValues() {
    String rows =
        """
        SELECT id, s, ts::TIMESTAMPTZ AS ts, d::DATE AS d, n::DECIMAL(32,16) AS n, f::DOUBLE AS f, b
        FROM (VALUES
          (1, 'a b/c%é', '1969-12-31 23:59:59.000900+00', '0001-01-01', '0', '1e-7', true),
          (2, 'a+b', '9999-12-31 23:59:59.999999+00', '9999-12-31', '-0.0000000000000001', 'NaN', false),
          (3, 'x=y:%20#?*[1]''', '2024-03-31 02:30:00+00', '1582-10-10', '1000', '-inf', true),
          (4, 'null', NULL, NULL, NULL, NULL, NULL),
          (5, NULL, NULL, NULL, NULL, NULL, NULL)) v(id, s, ts, d, n, f, b)
        """;
    lake.writer(Mode.OVERWRITE, rows).partitionBy("s", "ts", "d", "n", "f", "b").saveAsTable("t");
    // Rows double unless each remove action repeats its add's path exactly.
    lake.write(Mode.OVERWRITE, rows);

    lake.assertBothRead(rows);
    lake.assertSparkReads(
        "SELECT id FROM $t WHERE s = 'a+b' OR s IS NULL OR ts = TIMESTAMP '1969-12-31 23:59:59.0009'",
        "SELECT unnest([1, 2, 5]) AS id");
  }
}
