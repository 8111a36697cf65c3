package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark makes of a table's log after tealrun has written checkpoints and commits to it. */
@Tag("interop")
class SparkCheckpointsTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  private void appendUntil(long version, String query) {
    while (!Files.exists(lake.commitFile(version))) {
      lake.write(Mode.APPEND, query);
    }
  }

  private long sparkCount(String table) {
    return lake.spark("SELECT count(id) AS n FROM " + table).get(0).required("n").asLong();
  }

  private void assertSameAsSparks(long version, boolean withParsed) throws IOException {
    assertThat(CheckpointActions.in(lake.con(), lake.checkpointFile(version), withParsed))
        .containsExactlyInAnyOrderElementsOf(
            CheckpointActions.in(lake.con(), lake.sparksCheckpoint(version), withParsed));
  }

  @Test
  void restoredRowsOutliveTheNextCheckpoint() {
    lake.write(Mode.OVERWRITE, "SELECT range AS id FROM range(100)");
    lake.write(Mode.OVERWRITE, "SELECT -1::BIGINT AS id");
    lake.con().restore("t", 0);
    appendUntil(10, "SELECT 7 AS id");

    assertThat(sparkCount("$t")).isEqualTo(108);
    lake.spark("INSERT INTO $t VALUES (7)");
    lake.sparkCheckpoint();
    assertThat(lake.con().sql("SELECT count(id) FROM t").value(Long.class)).isEqualTo(109);
  }

  @Test
  void sparksVacuumKeepsAnOldFileThatWasRemovedTwoCheckpointsAgo() {
    lake.write(Mode.OVERWRITE, "SELECT range AS id FROM range(100)");
    lake.ageDataFiles(Duration.ofDays(30));
    lake.write(Mode.OVERWRITE, "SELECT -1::BIGINT AS id");
    appendUntil(20, "SELECT 7 AS id");

    lake.spark("VACUUM $t");

    assertThat(sparkCount("$t VERSION AS OF 0")).isEqualTo(100);
  }

  @Test
  void statisticsOfEveryTypeAreKeptAsAStructAndUsed() throws IOException {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (pd, pt, pn, ps) TBLPROPERTIES (
            delta.checkpoint.writeStatsAsJson = false, delta.checkpoint.writeStatsAsStruct = true,
            delta.enableDeletionVectors = true, delta.checkpointInterval = 2)
          AS SELECT id, 1Y AS b, 2S AS sh, 1.1F AS f, -2.5D AS d, -1.25 AS small, 123456789012.5 AS mid,
            -12345678901234567890.123 AS big, 'é' AS s, DATE '0001-01-01' AS day, true AS flag,
            TIMESTAMP '1969-12-31 23:59:59.999' AS ts, TIMESTAMP_NTZ '2024-01-02 03:04:05.678' AS ntz,
            named_struct('x', 1, 'l', array(1)) AS nested, DATE '2024-02-29' AS pd,
            TIMESTAMP '2024-01-02 03:04:05.678901' AS pt, -0.50 AS pn, CAST(NULL AS STRING) AS ps
          FROM range(0, 10, 1, 1);
        DELETE FROM $t WHERE id = 3;
        INSERT INTO $t SELECT * FROM $t WHERE id = 9;
        """);
    assertThat(CheckpointActions.isSparks(lake.con(), lake.checkpointFile(2))).isTrue();

    appendUntil(6, "SELECT * REPLACE (100 AS id) FROM t WHERE id = 0");

    assertSameAsSparks(6, /* withParsed= */ true);
    assertThat(lake.con().sql("EXPLAIN FROM t WHERE id < 5").toTable(0)).contains("1 of 6 files");
    assertThat(sparkCount("$t WHERE big < 0 AND day < DATE '0001-01-02' AND pn < 0")).isEqualTo(14);
  }

  @Test
  void aClusteredTableKeepsEveryFieldOfItsFilesThroughRestoresAndCheckpoints() throws IOException {
    lake.sparkScript(
        """
        CREATE TABLE $t (v INT, id INT) USING delta CLUSTER BY (id)
          TBLPROPERTIES (delta.checkpointInterval = 6, delta.enableRowTracking = true);
        INSERT INTO $t VALUES (1, 1);
        INSERT INTO $t VALUES (2, 2);
        OPTIMIZE $t;
        """);
    lake.write(Mode.OVERWRITE, "SELECT 0 AS v, 0 AS id");
    lake.con().restore("t", 3);
    appendUntil(6, "SELECT 3 AS v, 3 AS id");

    assertThat(lake.commitFile(5))
        .content()
        .contains("\"clusteringProvider\":\"liquid\"", "ZCUBE_ID");
    assertSameAsSparks(6, /* withParsed= */ false);
    lake.assertBothRead("SELECT range AS v, range AS id FROM range(1, 4)");
  }

  @Test
  void aTableWithACheckConstraintIsOptimizedAndCheckpointed() throws IOException {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES (delta.checkpointInterval = 3) AS SELECT 1 AS id;
        ALTER TABLE $t ADD CONSTRAINT positive CHECK (id > 0);
        INSERT INTO $t VALUES (2);
        """);

    lake.con().optimize("t");

    assertSameAsSparks(3, /* withParsed= */ false);
    lake.assertBothRead("SELECT unnest([1, 2]) AS id");
  }

  @Test
  void sparkOpensATableThatGainedNotNullAtWriterVersionSeven() throws IOException {
    lake.write(Mode.OVERWRITE, "SELECT 1 AS id");
    Files.writeString(
        lake.commitFile(1),
        "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":7,\"writerFeatures\":[]}}\n");

    lake.con().sql("CREATE OR REPLACE TABLE t (id INT NOT NULL); INSERT INTO t VALUES (2)");

    lake.assertBothRead("SELECT 2 AS id");
  }

  @Test
  void sparkTakesTheTuningPropertiesAndKeepsBatchesThatHaveNotExpired() {
    ResultWriter batch =
        lake.writer(Mode.APPEND, "SELECT 1 AS id")
            .batchId("b1")
            .property("delta.setTransactionRetentionDuration", "interval 30 days")
            .property("delta.isolationLevel", "WriteSerializable")
            .property("delta.parquet.vorder.enabled", "true")
            .property("delta.targetFileSize", "128mb")
            .property("delta.autoOptimize.optimizeWrite", "true");
    batch.saveAsTable("t");
    lake.spark("INSERT INTO $t VALUES (2)");
    lake.sparkCheckpoint();

    assertThat(batch.saveAsTable("t").committed()).isFalse();
    lake.assertBothRead("SELECT unnest([1, 2]) AS id");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWriteOrAnOptimizeMendsWhatTheFirstReleaseStored(boolean optimize) throws IOException {
    ReleasedLake.copyTable("restored", lake.tableFolder());
    assertThat(lake.spark("SELECT * FROM $t")).hasSize(8);

    if (optimize) {
      lake.con().optimize("t");
    } else {
      lake.write(Mode.APPEND, "FROM t LIMIT 1");
    }

    assertThat(lake.spark("SELECT * FROM $t")).hasSize(optimize ? 108 : 109);
    assertThat(lake.spark("SELECT * FROM $t VERSION AS OF 10")).hasSize(108);
  }

  @Test
  void upkeepStopsUntilRowsThatSparksOwnCheckpointLostAreSettled() throws IOException {
    ReleasedLake.copyTable("restored", lake.tableFolder());
    lake.spark("INSERT INTO $t SELECT * FROM $t LIMIT 1");
    lake.sparkCheckpoint();

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> lake.con().optimize("t"))
          .hasMessageContainingAll("dbo.t", "out of its own checkpoint", "Version 10 has");
      assertThatThrownBy(() -> lake.con().vacuum("t")).hasMessageContaining("Version 10 has");
    }

    lake.con().restore("t", 10);
    lake.con().optimize("t");
    assertThat(lake.spark("SELECT * FROM $t")).hasSize(108);
    assertThat(lake.spark("SELECT * FROM $t VERSION AS OF 10")).hasSize(108);
  }

  @Test
  void writesStopUntilAnOverwriteThatMissedTheRestoredRowsIsSettled() throws IOException {
    ReleasedLake.copyTable("restored", lake.tableFolder());
    lake.spark("INSERT OVERWRITE $t SELECT * FROM $t LIMIT 1");

    assertThatThrownBy(() -> lake.write(Mode.APPEND, "FROM t LIMIT 1"))
        .hasMessageContaining("committed versions [11] without regard to those rows");
    assertThat(lake.spark("SELECT * FROM $t")).hasSize(1);

    lake.write(Mode.OVERWRITE, "FROM t LIMIT 2");
    lake.con().optimize("t");
    assertThat(lake.spark("SELECT * FROM $t")).hasSize(2);
  }
}
