package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Spark reads the tables that tealrun has altered, and goes on to write them. */
@Tag("interop")
class SparkAlterTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  private void alter(String... actions) {
    for (String action : actions) {
      lake.con().sql("ALTER TABLE t " + action);
    }
  }

  @Test
  void columnsAddedDroppedRenamedAndWidened() {
    lake.writer(
            Mode.APPEND,
            "SELECT 1 AS id, 2 AS gone, 1.5::FLOAT AS f, {'a': 3, 'b': 4} AS s, [5] AS l, DATE '2024-01-02' AS d, DATE '2024-01-03' AS p")
        .partitionBy("p")
        .description("Orders")
        .column("id", "The key")
        .saveAsTable("t");
    alter(
        "SET TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableTypeWidening = true, delta.feature.timestampNtz = 'supported')",
        "DROP gone",
        "ADD gone INT",
        "RENAME s.a TO \"a 2\"",
        "RENAME p TO part",
        "ALTER id TYPE DECIMAL(12,2)",
        "ALTER f TYPE DOUBLE",
        "ALTER s.b TYPE BIGINT",
        "ALTER l TYPE BIGINT[]",
        "ALTER d TYPE TIMESTAMP",
        "ALTER part TYPE TIMESTAMP",
        "ALTER id SET NOT NULL");

    String row =
        "SELECT 1.00 AS id, 1.5 AS f, {'a 2': 3, 'b': 4} AS s, [5] AS l, TIMESTAMP '2024-01-02' AS d, TIMESTAMP '2024-01-03' AS part, %s AS gone";
    lake.assertSparkReads(
        "SELECT * FROM $t WHERE id = 1 AND d = TIMESTAMP_NTZ '2024-01-02 00:00:00' AND part > TIMESTAMP_NTZ '2024-01-02 23:00:00'",
        row.formatted("NULL"));
    assertThat(lake.spark("DESCRIBE DETAIL $t").get(0).path("description").asText())
        .isEqualTo("Orders");
    assertThat(lake.spark("DESCRIBE $t").get(0).path("comment").asText()).isEqualTo("The key");
    assertThatThrownBy(() -> lake.spark("UPDATE $t SET id = NULL")).hasMessageContaining("NULL");
    lake.spark("UPDATE $t SET gone = 6");
    lake.assertBothRead(row.formatted("6"));
  }

  @Test
  void whatSparksTableRestsOnIsKeptOrRefused() {
    lake.sparkScript(
        """
        CREATE TABLE $t (k INT, n INT, v VARCHAR(2), s STRUCT<x: INT, c: CHAR(3)>) USING delta CLUSTER BY (k) COMMENT 'First'
          TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.dataSkippingStatsColumns = 'k,s.x', delta.enableRowTracking = true);
        INSERT INTO $t VALUES (1, 2, 'v', named_struct('x', 3, 'c', 'c'));
        ALTER TABLE $t ADD CONSTRAINT positive CHECK (n > 0);
        """);

    assertThatThrownBy(() -> alter("DROP k")).hasMessageContaining("clustered by k");
    assertThatThrownBy(() -> alter("RENAME n TO m")).hasMessageContaining("constraint positive");
    alter("RENAME k TO id", "DROP s.x", "RENAME s.c TO code", "ALTER v TYPE VARCHAR");
    lake.con().sql("COMMENT ON TABLE t IS 'Second'");

    lake.spark("INSERT INTO $t VALUES (4, 5, 'longer', named_struct('code', 'd'))");
    lake.assertBothRead(
        "FROM (VALUES (1, 2, 'v', {'code': 'c  '}), (4, 5, 'longer', {'code': 'd  '})) r(id, n, v, s)");
    assertThat(lake.spark("DESCRIBE DETAIL $t").get(0).toString())
        .contains(
            "\"clusteringColumns\":[\"id\"]",
            "\"delta.dataSkippingStatsColumns\":\"id\"",
            "Second");
    lake.spark("RESTORE TABLE $t TO VERSION AS OF 2");
    assertThat(lake.con().tables().get(0).description()).contains("First");
  }

  @Test
  void theLastColumnWithStatisticsIsDropped() {
    lake.writer(Mode.APPEND, "SELECT 1 AS a, 2 AS b")
        .property("delta.columnMapping.mode", "name")
        .property("delta.dataSkippingStatsColumns", "a")
        .saveAsTable("t");

    alter("DROP a");

    lake.sparkScript("INSERT INTO $t VALUES (3);\nALTER TABLE $t RENAME COLUMN b TO c");
    lake.assertBothRead("FROM (VALUES (2), (3)) r(c)");
  }

  @Test
  void computedColumnsAreRenamedBesideVectorsAndAChangeFeed() {
    lake.sparkScript(
        """
      CREATE TABLE $t (id BIGINT GENERATED ALWAYS AS IDENTITY, k INT, twice INT GENERATED ALWAYS AS (k * 2), d INT DEFAULT 7) USING delta
        TBLPROPERTIES (delta.feature.allowColumnDefaults = 'supported', delta.enableChangeDataFeed = true, delta.enableDeletionVectors = true);
      """);
    lake.con().sql("INSERT INTO t (k) FROM range(1, 9); DELETE FROM t WHERE k = 1");
    alter(
        "SET TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableTypeWidening = true, delta.feature.variantType = 'supported')",
        "RENAME id TO serial",
        "RENAME twice TO doubled",
        "ALTER d TYPE BIGINT",
        "ALTER doubled SET NOT NULL",
        "ADD v VARIANT");
    lake.con().sql("UPDATE t SET k = 20, v = 1::VARIANT WHERE k = 2");

    lake.spark("INSERT INTO $t (k) VALUES (30)");
    lake.assertSparkReads(
        "SELECT count(DISTINCT serial) AS n, sum(doubled) AS s, sum(d) AS d, count(v) AS v FROM $t",
        "SELECT 8 AS n, 166 AS s, 56 AS d, 1 AS v");
  }
}
