package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark and tealrun take turns at merging, replacing, compacting, restoring and vacuuming. */
@Tag("interop")
class SparkIncrementalTest {
  @RegisterExtension final SparkLake lake = new SparkLake();

  @Test
  void sparkReadsEachKindOfCommitAndItsHistory() {
    String created = "SELECT range AS id, 'old' AS v FROM range(4)";
    String merged =
        "FROM (VALUES (0, 'old'), (1, 'merged'), (2, 'old'), (3, 'old'), (7, 'merged')) v(id, v)";
    String replaced =
        "FROM (VALUES (0, 'old'), (1, 'merged'), (2, 'old'), (5, 'replaced')) v(id, v)";
    String appended = replaced + " UNION ALL SELECT 8, 'more'";
    lake.write(Mode.OVERWRITE, created);

    lake.writer(Mode.MERGE, "SELECT unnest([1, 7]) AS id, 'merged' AS v")
        .key("id")
        .saveAsTable("t");
    lake.assertBothRead(merged);
    lake.writer(Mode.REPLACE_WHERE, "SELECT 5 AS id, 'replaced' AS v")
        .where("id > 2")
        .saveAsTable("t");
    lake.assertBothRead(replaced);
    lake.write(Mode.APPEND, "SELECT 8 AS id, 'more' AS v");
    lake.con().optimize("t");
    lake.assertBothRead(appended);
    lake.con().restore("t", 1);
    lake.assertBothRead(merged);

    lake.assertSparkReads("SELECT * FROM $t VERSION AS OF 4", appended);
    assertThat(lake.spark("DESCRIBE HISTORY $t"))
        .map(commit -> commit.path("operation").asText())
        .containsExactly("RESTORE", "OPTIMIZE", "WRITE", "WRITE", "MERGE", "WRITE");

    assertThat(vacuum()).isNotEmpty();
    lake.assertBothRead(merged);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void sparksPartitionedTableWithDeletionVectors(String mapping) {
    lake.sparkScript(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (p)
          TBLPROPERTIES (delta.enableDeletionVectors = true, delta.columnMapping.mode = '%s')
          AS SELECT id, 'old' AS v, CASE WHEN id < 3 THEN 'a b/é' WHEN id < 6 THEN NULL ELSE 'c' END AS p FROM range(0, 9, 1, 1);
        DELETE FROM $t WHERE id IN (0, 3, 6);
        """
            .formatted(mapping));
    assertThat(lake.commitFile(1)).content().contains("\"cardinality\":1");

    lake.writer(Mode.MERGE, "FROM (VALUES (0, 'back', 'a b/é'), (1, 'moved', 'x')) v(id, v, p)")
        .key("id")
        .saveAsTable("t");
    lake.writer(Mode.REPLACE_WHERE, "SELECT 9 AS id, 'new' AS v, 'c' AS p")
        .where("p = 'c' AND id > 7")
        .saveAsTable("t");
    String rows =
        """
        FROM (VALUES (0, 'back', 'a b/é'), (1, 'moved', 'x'), (2, 'old', 'a b/é'), (4, 'old', NULL),
          (5, 'old', NULL), (7, 'old', 'c'), (9, 'new', 'c')) v(id, v, p)
        """;
    lake.assertBothRead(rows);

    lake.con().optimize("t");
    lake.assertBothRead(rows);
    lake.con().restore("t", 1);
    assertThat(vacuum()).isNotEmpty();
    lake.assertSparkReads("SELECT id FROM $t", "SELECT unnest([1, 2, 4, 5, 7, 8]) AS id");
  }

  @Test
  void batchesSurviveTheCheckpointsOfBoth() throws IOException {
    lake.writer(Mode.OVERWRITE, "SELECT 0 AS id")
        .property("delta.checkpointInterval", "2")
        .saveAsTable("t");
    load(1);
    load(2);
    Files.delete(lake.commitFile(0));
    Files.delete(lake.commitFile(1));
    lake.sparkScript("INSERT INTO $t VALUES (3);\nINSERT INTO $t VALUES (4)");
    Files.delete(lake.commitFile(2));
    Files.delete(lake.commitFile(3));

    assertThat(List.of(load(1), load(2), load(5))).containsExactly(false, false, true);
    lake.assertBothRead("SELECT range AS id FROM range(6)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT OVERWRITE $t VALUES (0)",
        "CREATE OR REPLACE TABLE $t USING delta AS SELECT 0 AS id",
        "RESTORE TABLE $t TO VERSION AS OF 0"
      })
  void aBatchThatSparkRemovedCanBeLoadedAgain(String removal) {
    lake.write(Mode.OVERWRITE, "SELECT 0 AS id");
    load(1);
    lake.spark(removal);

    assertThat(List.of(load(1), load(1))).containsExactly(true, false);
    lake.assertBothRead("SELECT unnest([0, 1]) AS id");
  }

  @Test
  void aBatchThatSparkLeftOrBroughtBackIsNotLoadedAgain() {
    load(1);
    load(2);
    lake.spark("INSERT INTO $t REPLACE WHERE id = 9 VALUES (9)");
    assertThat(load(1)).isFalse();

    lake.write(Mode.OVERWRITE, "SELECT 0 AS id");
    lake.spark("RESTORE TABLE $t TO VERSION AS OF 0");

    assertThat(List.of(load(1), load(2))).containsExactly(false, true);
    lake.assertBothRead("SELECT unnest([1, 2]) AS id");
  }

  @Test
  void aBatchLoadedTwiceIsHeldAfterSparkRestoresTheFirstLoad() {
    load(1);
    lake.write(Mode.OVERWRITE, "SELECT 0 AS id");
    load(1);
    lake.spark("RESTORE TABLE $t TO VERSION AS OF 0");

    assertThat(load(1)).isFalse();
    lake.assertBothRead("SELECT 1 AS id");
  }

  @Test
  void sparksRestoreToATimeRemovesOnlyTheLaterBatch() throws IOException {
    load(1);
    load(2);
    Files.setLastModifiedTime(
        lake.commitFile(0), FileTime.from(Instant.now().minus(Duration.ofDays(4))));
    lake.spark(
        "RESTORE TABLE $t TO TIMESTAMP AS OF '" + Instant.now().minus(Duration.ofDays(2)) + "'");

    assertThat(List.of(load(1), load(2))).containsExactly(false, true);
    lake.assertBothRead("SELECT unnest([1, 2]) AS id");
  }

  private List<String> vacuum() {
    return lake.con()
        .vacuum("t", VacuumOptions.defaults().retain(Duration.ZERO).allowShortRetention())
        .files();
  }

  /** Whether the batch was committed. */
  private boolean load(int batch) {
    return lake.writer(Mode.APPEND, "SELECT " + batch + " AS id")
        .batchId("batch-" + batch)
        .saveAsTable("t")
        .committed();
  }
}
