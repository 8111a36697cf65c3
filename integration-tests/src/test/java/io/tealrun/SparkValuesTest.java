package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and types that only Spark writes mean the same here, before and after a rewrite. */
@Tag("interop")
class SparkValuesTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  @ParameterizedTest
  @ValueSource(strings = {"INT96", "TIMESTAMP_MICROS"})
  void theLegacyCalendar(String timestampType) {
    try {
      lake.sparkScript(
          """
          SET spark.sql.parquet.datetimeRebaseModeInWrite = LEGACY;
          SET spark.sql.parquet.int96RebaseModeInWrite = LEGACY;
          SET spark.sql.parquet.outputTimestampType = %s;
          SET spark.sql.session.timeZone = America/Los_Angeles;
          CREATE TABLE $t USING delta AS SELECT id, DATE(text) AS d, TIMESTAMP(text) AS ts,
              array(named_struct('d', DATE(text), 'ts', TIMESTAMP(text))) AS l
            FROM VALUES (1, '0001-01-01 12:00:00Z'), (2, '1500-06-15 12:00:00.123456Z'), (3, '1850-01-01 12:00:00Z'),
              (4, '2024-01-01 12:00:00Z') AS v(id, text);
          """
              .formatted(timestampType));
    } finally {
      lake.sparkScript(
          """
          RESET spark.sql.parquet.datetimeRebaseModeInWrite;
          RESET spark.sql.parquet.int96RebaseModeInWrite;
          SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS;
          SET spark.sql.session.timeZone = UTC;
          """);
    }
    String rows =
        """
        SELECT id, text::DATE AS d, text::TIMESTAMPTZ AS ts, [{'d': d, 'ts': ts}] AS l
        FROM (VALUES (1, '0001-01-01 12:00:00Z'), (2, '1500-06-15 12:00:00.123456Z'), (3, '1850-01-01 12:00:00Z'),
          (4, '2024-01-01 12:00:00Z')) v(id, text)
        """;
    lake.assertTealrunReads(rows);
    assertThat(
            lake.con()
                .sql(
                    "SELECT id FROM t WHERE d = '1500-06-15' AND ts = '1500-06-15 12:00:00.123456Z'")
                .list(Integer.class))
        .containsExactly(2);

    lake.writer(Mode.MERGE, "SELECT 1 AS id").key("id").saveAsTable("t");
    lake.con().optimize("t");

    lake.assertBothRead(rows);
  }

  @Test
  void charAndVarchar() {
    lake.sparkScript(
        """
        CREATE TABLE $t (c CHAR(3), v VARCHAR(3), s STRUCT<l: ARRAY<CHAR(2)>, n: BIGINT>, p CHAR(2)) USING delta PARTITIONED BY (p);
        INSERT INTO $t VALUES ('a', 'a', struct(array('a'), 1), 'x');
        """);

    lake.writer(
            Mode.MERGE,
            "SELECT unnest(['a', 'b']) AS c, 'b ' AS v, {'l': ['b'], 'more': 2::TINYINT} AS s, 'x' AS p")
        .key("c", "p")
        .mergeSchema()
        .saveAsTable("t");
    lake.spark("UPDATE $t SET v = 'new' WHERE c = 'b' AND p = 'x'");

    lake.assertBothRead(
        "SELECT c, v, {'l': ['b '], 'n': NULL, 'more': 2} AS s, 'x ' AS p FROM (VALUES ('a  ', 'b '), ('b  ', 'new')) v(c, v)");
  }

  @Test
  void voidColumns() {
    lake.spark(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.checkpointInterval = 2)
          AS SELECT 1 AS id, NULL AS n, named_struct('a', 1, 'z', NULL) AS s
        """);
    String rows = "SELECT id, NULL AS n, {'a': id, 'z': NULL} AS s FROM range(1, %s) r(id)";
    lake.assertTealrunReads(rows.formatted(2));

    lake.write(Mode.APPEND, "SELECT 2 AS id");
    lake.writer(Mode.MERGE, rows.formatted(4)).key("id").saveAsTable("t");
    lake.con().optimize("t");
    lake.write(Mode.OVERWRITE, "FROM t");

    lake.assertTealrunReads(rows.formatted(4));
    lake.assertSparkReads(
        "SELECT id, s.a, typeof(n) AS n, typeof(s.z) AS z FROM $t WHERE n IS NULL",
        "SELECT id, id AS a, 'void' AS n, 'void' AS z FROM range(1, 4) r(id)");
  }
}
