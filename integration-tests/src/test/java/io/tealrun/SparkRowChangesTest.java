package io.tealrun;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark reads the rows, change feed and row ids that statements leave, and goes on to write. */
@Tag("interop")
class SparkRowChangesTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  @ParameterizedTest
  @CsvSource({"true, none, false", "false, name, true", "true, id, true"})
  void sparkAgreesAfterEachKindOfChange(boolean vectors, String mapping, boolean partitioned) {
    ResultWriter create =
        lake.writer(
                Mode.OVERWRITE,
                "SELECT range AS id, range % 2 AS p, 'old' AS v, {a: range} AS s FROM range(40)")
            .property("delta.enableDeletionVectors", String.valueOf(vectors))
            .property("delta.columnMapping.mode", mapping)
            .property("delta.enableChangeDataFeed", "true")
            .property("delta.enableRowTracking", "true")
            .property("delta.checkpointInterval", "3");
    (partitioned ? create.partitionBy("p") : create).saveAsTable("t");
    Map<Long, Long> ids = rowIds();

    lake.con()
        .sql(
            """
            UPDATE t SET v = 'updated', p = 2 WHERE id = 1;
            DELETE FROM t WHERE id IN (2, 39);
            MERGE INTO t USING (VALUES (3), (4), (50)) u(id) USING (id)
              WHEN MATCHED AND id = 3 THEN DELETE WHEN MATCHED THEN UPDATE SET v = 'merged'
              WHEN NOT MATCHED THEN INSERT VALUES (id, 0, 'merged', {a: id})""");
    lake.writer(Mode.MERGE, "FROM (VALUES (5, 'mode'), (6, 'old')) u(id, v)")
        .key("id")
        .saveAsTable("t");
    lake.writer(Mode.REPLACE_WHERE, "SELECT 60 AS id, 0 AS p, 'replaced' AS v, {a: 60} AS s")
        .where("id >= 38")
        .saveAsTable("t");

    String expected =
        """
        SELECT id, if(id = 1, 2, id % 2) AS p,
          coalesce(MAP {1: 'updated', 4: 'merged', 5: 'mode', 60: 'replaced'}[id::INT], 'old') AS v, {a: id} AS s
        FROM range(61) r(id) WHERE id = 60 OR (id < 38 AND id NOT IN (2, 3))""";
    lake.assertBothRead(expected);
    lake.assertSparkReads(
        "SELECT count(*) AS n, max(id) AS top FROM $t WHERE id < 60", "SELECT 36 AS n, 37 AS top");
    lake.assertSparkReads(
        "SELECT _commit_version AS at, _change_type AS type, id, p, v FROM table_changes('$t', 1)",
        """
        FROM (VALUES (1, 'update_preimage', 1, 1, 'old'), (1, 'update_postimage', 1, 2, 'updated'),
          (2, 'delete', 2, 0, 'old'), (2, 'delete', 39, 1, 'old'),
          (3, 'delete', 3, 1, 'old'), (3, 'insert', 50, 0, 'merged'),
          (3, 'update_preimage', 4, 0, 'old'), (3, 'update_postimage', 4, 0, 'merged'),
          (4, 'update_preimage', 5, 1, 'old'), (4, 'update_postimage', 5, 1, 'mode'),
          (5, 'delete', 38, 0, 'old'), (5, 'delete', 50, 0, 'merged'), (5, 'insert', 60, 0, 'replaced')
        ) c("at", type, id, p, v)""");
    assertIdsKept(ids);

    lake.con().optimize("t");
    assertIdsKept(ids);
    lake.assertSparkReads(
        "SELECT id, _metadata.row_commit_version AS at FROM $t WHERE _metadata.row_commit_version > 0",
        "FROM (VALUES (1, 1), (4, 3), (5, 4), (60, 5)) c(id, \"at\")");

    lake.con().sql("DELETE FROM t WHERE id = 7");
    lake.spark("UPDATE $t SET v = 'spark' WHERE id = 9");
    lake.con().sql("UPDATE t SET v = v || '!' WHERE id IN (9, 11)");
    lake.assertBothRead(
        "SELECT * REPLACE (CASE id WHEN 9 THEN 'spark!' WHEN 11 THEN 'old!' ELSE v END AS v) FROM (%s) WHERE id <> 7"
            .formatted(expected));
    assertIdsKept(ids);

    lake.con().sql("TRUNCATE t");
    lake.assertSparkReads(
        "SELECT _change_type AS type, count(*) AS n FROM table_changes('$t', 10) GROUP BY 1",
        "SELECT 'delete' AS type, 36 AS n");
  }

  private Map<Long, Long> rowIds() {
    return lake.spark("SELECT id, _metadata.row_id AS row_id FROM $t").stream()
        .collect(toMap(row -> row.get("id").asLong(), row -> row.get("row_id").asLong()));
  }

  private void assertIdsKept(Map<Long, Long> first) {
    Map<Long, Long> now = new HashMap<>(rowIds());
    assertThat(first.values()).as("the id of the new row").doesNotContain(now.remove(60L));
    assertThat(first).containsAllEntriesOf(now);
  }
}
