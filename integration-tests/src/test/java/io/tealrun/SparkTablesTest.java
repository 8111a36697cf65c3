package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** tealrun reads and writes tables that Spark made and changed, and Spark reads the result. */
@Tag("interop")
class SparkTablesTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void deletionVectorsInPartitions() {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.enableDeletionVectors = true)
          AS SELECT id, 'old' AS v, IF(id < 3, 'a b/c%é+', NULL) AS p FROM range(0, 6, 1, 1);
        DELETE FROM $t WHERE id IN (0, 5);
        MERGE INTO $t t USING (SELECT explode(array(1, 9)) AS id) s ON t.id = s.id
          WHEN MATCHED THEN UPDATE SET v = 'merged'
          WHEN NOT MATCHED THEN INSERT (id, v, p) VALUES (s.id, 'new', 'x');
        """);

    assertThat(lake.commitFile(1)).content().contains("\"cardinality\":1");
    assertReadsAppendsAndOverwrites(
        """
        FROM (VALUES (1, 'merged', 'a b/c%é+'), (2, 'old', 'a b/c%é+'), (3, 'old', NULL), (4, 'old', NULL),
          (9, 'new', 'x')) v(id, v, p)
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "id"})
  void mappedColumnsRenamedDroppedAndAdded(String mapping) {
    lake.spark(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.columnMapping.mode = '%s')
          AS SELECT 1 AS id, named_struct('a', 2, 'b', 3) AS s, array(named_struct('x', 4)) AS l, 'k' AS p
        """
            .formatted(mapping));
    lake.sparkScript(
        """
        ALTER TABLE $t RENAME COLUMN s.a TO `a 2`;
        ALTER TABLE $t RENAME COLUMN p TO part;
        ALTER TABLE $t DROP COLUMN s.b;
        ALTER TABLE $t ADD COLUMNS (s.b INT, l.element.y STRING);
        """);

    assertReadsAppendsAndOverwrites(
        "SELECT 1 AS id, {'a 2': 2, 'b': NULL} AS s, [{'x': 4, 'y': NULL}] AS l, 'k' AS part");
  }

  @Test
  void widenedTypes() {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableTypeWidening = true, delta.feature.timestampNtz = 'supported')
          AS SELECT 1 AS id, named_struct('f', 0.5F) AS s, 1.5 AS n, DATE '2024-01-02' AS d;
        ALTER TABLE $t ALTER COLUMN id TYPE BIGINT;
        ALTER TABLE $t ALTER COLUMN s.f TYPE DOUBLE;
        ALTER TABLE $t ALTER COLUMN n TYPE DECIMAL(20,3);
        ALTER TABLE $t ALTER COLUMN d TYPE TIMESTAMP_NTZ;
        """);

    assertReadsAppendsAndOverwrites(
        "SELECT 1 AS id, {'f': 0.5} AS s, 1.500 AS n, TIMESTAMP '2024-01-02' AS d");
  }

  @Test
  void rowTrackingAndV2Checkpoints() throws IOException {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableRowTracking = true,
            delta.checkpointPolicy = 'v2', delta.checkpointInterval = 1, delta.enableInCommitTimestamps = true)
          AS SELECT id FROM range(0, 3, 1, 1);
        DELETE FROM $t WHERE id = 0;
        """);
    Files.delete(lake.commitFile(0));

    assertReadsAppendsAndOverwrites("SELECT unnest([1, 2]) AS id");
    assertThat(lake.spark("SELECT _metadata.row_id FROM $t"))
        .map(row -> row.required("row_id").asLong())
        .hasSize(4)
        .doesNotHaveDuplicates()
        .allMatch(rowId -> rowId > 2);
  }

  @Test
  void clustering() {
    lake.spark("CREATE TABLE $t USING delta CLUSTER BY (id) AS SELECT id FROM range(0, 2, 1, 1)");

    assertReadsAppendsAndOverwrites("SELECT unnest([0, 1]) AS id");
    assertThat(lake.spark("DESCRIBE DETAIL $t").get(0).required("clusteringColumns"))
        .map(JsonNode::asText)
        .containsExactly("id");
  }

  @Test
  void aChangeDataFeedShowsAppendsAndOverwrites() {
    lake.spark(
        "CREATE TABLE $t USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true) AS SELECT 1 AS id");
    lake.write(Mode.APPEND, "SELECT 2 AS id");

    lake.write(Mode.OVERWRITE, "SELECT 3 AS id");

    lake.assertSparkReads(
        "SELECT id, _change_type FROM table_changes('$t', 1)",
        "FROM (VALUES (2, 'insert'), (1, 'delete'), (2, 'delete'), (3, 'insert')) c(id, _change_type)");
  }

  private void assertReadsAppendsAndOverwrites(String rows) {
    lake.assertTealrunReads(rows);

    String more = "SELECT * REPLACE (id + 100 AS id) FROM (" + rows + ")";
    String both = "(" + rows + ") UNION ALL " + more;
    lake.write(Mode.APPEND, "SELECT * REPLACE (id + 100 AS id) FROM t");
    lake.assertBothRead(both);

    lake.write(Mode.OVERWRITE, "SELECT * REPLACE (-id AS id) FROM t");
    lake.assertBothRead("SELECT * REPLACE (-id AS id) FROM (" + both + ")");
  }
}
