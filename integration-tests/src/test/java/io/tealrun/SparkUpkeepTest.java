package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Spark and tealrun take turns at a table that tealrun vacuums, restores, sorts and erases. */
@Tag("interop")
class SparkUpkeepTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void restoredVacuumedAndErased() throws Exception {
    lake.sparkScript(
"""
CREATE TABLE $t USING delta PARTITIONED BY (p) TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true, delta.checkpointInterval = 2) AS SELECT id, IF(id = 9, 'zoe_quibble', 'ann') AS p, IF(id >= 8, 'zoe_quibble', 'x') AS v FROM range(0, 10, 1, 1);
DELETE FROM $t WHERE id = 0;
""");
    lake.con()
        .sql("DELETE FROM t WHERE id = 1; DELETE FROM t WHERE id = 2; RESTORE t VERSION AS OF 1");
    lake.assertSparkReads(
        "SELECT id, _change_type FROM table_changes('$t', 4)",
        "FROM (VALUES (1, 'insert'), (2, 'insert')) v(id, _change_type)");
    assertThat(
            lake.con()
                .vacuum("t", VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention())
                .files())
        .filteredOn(path -> path.contains("deletion_vector_"))
        .hasSize(2);

    lake.spark("DELETE FROM $t WHERE v = 'zoe_quibble'");
    lake.con().sql("VACUUM t ERASE HISTORY");

    assertThat(Traces.of("zoe_quibble", lake.tableFolder())).isEmpty();
    lake.spark("INSERT INTO $t VALUES (10, 'ann', 'x')");
    lake.assertBothRead(
        "SELECT range AS id, 'ann' AS p, 'x' AS v FROM range(1, 11) WHERE id NOT IN (8, 9)");
    assertThat(lake.spark("DESCRIBE HISTORY $t")).hasSize(3);
    assertThat(Traces.of("zoe_quibble", lake.tableFolder())).isEmpty();
  }

  @Test
  void aClusteredTableKeepsItsRowIdsAndSparkClustersItAgain() {
    lake.sparkScript(
"""
CREATE TABLE $t USING delta CLUSTER BY (k) TBLPROPERTIES (delta.enableRowTracking = true) AS SELECT id, -id AS k FROM range(0, 4, 1, 1);
""");
    lake.con().sql("INSERT INTO t VALUES (4, -4)");

    assertThat(lake.con().optimize("t").filesRemoved()).isEqualTo(2);
    lake.assertSparkReads(
        "SELECT id, _metadata.row_id AS r, _metadata.row_index AS i FROM $t",
        "SELECT range AS id, range AS r, 4 - range AS i FROM range(5)");
    lake.con().sql("INSERT INTO t VALUES (5, -5)");
    lake.spark("OPTIMIZE $t");
    assertThat(lake.con().tables().get(0).files()).hasValue(1);
    assertThat(lake.con().optimize("t").committed()).isFalse();
  }
}
