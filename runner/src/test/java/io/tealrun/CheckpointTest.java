package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What checkpoints hold, as read by DuckDB alone. */
class CheckpointTest {
  @RegisterExtension final TestLake lake = new TestLake();

  private void create(String... properties) {
    ResultWriter writer =
        lake.con()
            .sql("SELECT 0 AS n, 'a' AS p")
            .write()
            .mode(Mode.APPEND)
            .partitionBy("p")
            .property("delta.checkpointInterval", "2");
    for (int i = 0; i < properties.length; i += 2) {
      writer = writer.property(properties[i], properties[i + 1]);
    }
    writer.saveAsTable("t");
  }

  private void appendUntil(int version) {
    while (!Files.exists(lake.commitFile("t", version))) {
      lake.append("t", "SELECT 9 AS n, 'b' AS p");
    }
  }

  private void commit(int version, String... lines) throws IOException {
    Files.write(lake.commitFile("t", version), List.of(lines));
  }

  private List<String> inCheckpoint(int version, String field) {
    String file = lake.commitFile("t", version).toString().replace(".json", ".checkpoint.parquet");
    return lake.rows(
        "SELECT %1$s FROM read_parquet('%2$s') WHERE %1$s IS NOT NULL ORDER BY 1"
            .formatted(field, file));
  }

  private String addedPath(int version) {
    return lake.actions("t", version, "add").get(0).get("path").asText();
  }

  @Test
  void aRestoredFileIsNotAlsoRemoved() {
    create("delta.checkpointInterval", "3");
    lake.overwrite("t", "SELECT 1 AS n, 'a' AS p");
    lake.con().restore("t", 0);
    appendUntil(3);

    assertThat(inCheckpoint(3, "add.path")).containsExactlyInAnyOrder(addedPath(0), addedPath(3));
    assertThat(inCheckpoint(3, "remove.path")).containsExactly(addedPath(1));
  }

  @Test
  void tombstonesLastUntilTheyExpire() throws IOException {
    create();
    long eightDaysAgo = Instant.now().minus(Duration.ofDays(8)).toEpochMilli();
    commit(
        1,
        "{\"remove\":{\"path\":\"old\",\"dataChange\":true,\"deletionTimestamp\":"
            + eightDaysAgo
            + "}}");
    lake.overwrite("t", "SELECT 1 AS n, 'a' AS p");
    appendUntil(6);

    assertThat(inCheckpoint(6, "remove.path")).containsExactly(addedPath(0));
  }

  @Test
  void transactionsLastUntilTheyExpireAndRemovedDomainsAreDropped() throws IOException {
    create("delta.setTransactionRetentionDuration", "interval 1 day");
    commit(
        1,
        "{\"txn\":{\"appId\":\"expired\",\"version\":1,\"lastUpdated\":5}}",
        "{\"txn\":{\"appId\":\"undated\",\"version\":1}}",
        "{\"domainMetadata\":{\"domain\":\"gone\",\"configuration\":\"\",\"removed\":true}}",
        "{\"domainMetadata\":{\"domain\":\"kept\",\"configuration\":\"\",\"removed\":false}}");
    ResultWriter batch =
        lake.con().sql("SELECT 1 AS n, 'a' AS p").write().mode(Mode.APPEND).batchId("b");
    batch.saveAsTable("t");
    appendUntil(4);

    assertThat(inCheckpoint(4, "txn.appId"))
        .hasSize(3)
        .contains("undated", "tealrun:checked")
        .doesNotContain("expired");
    assertThat(inCheckpoint(4, "domainMetadata.domain")).containsExactly("kept");
    assertThat(batch.saveAsTable("t").committed()).isFalse();
  }

  @Test
  void withoutARetentionNoTransactionExpires() throws IOException {
    create();
    commit(1, "{\"txn\":{\"appId\":\"stream\",\"version\":1,\"lastUpdated\":0}}");
    appendUntil(2);

    assertThat(inCheckpoint(2, "txn.appId")).containsExactly("stream");
  }

  @Test
  void statisticsThatAreOnlyAStructSurviveAndSkipFiles() {
    create("delta.checkpoint.writeStatsAsJson", "false");
    appendUntil(4);

    assertThat(inCheckpoint(4, "add.stats_parsed.maxValues.n"))
        .containsExactly("0", "9", "9", "9", "9");
    assertThat(inCheckpoint(4, "add.partitionValues_parsed.p"))
        .containsExactly("a", "b", "b", "b", "b");
    assertThatThrownBy(() -> inCheckpoint(4, "add.stats")).hasMessageContaining("stats");
    assertThat(lake.connect(options -> options).sql("EXPLAIN FROM t WHERE n < 5").toTable(0))
        .contains("1 of 5 files");
  }

  @Test
  void tagsAndTheClusteringProviderSurviveARestoreAndACheckpoint() throws IOException {
    create();
    lake.editCommit(
        "t",
        0,
        log ->
            log.replace(
                "{\"add\":{",
                "{\"add\":{\"clusteringProvider\":\"liquid\",\"tags\":{\"k\":\"v\"},"));
    lake.overwrite("t", "SELECT 1 AS n, 'a' AS p");
    lake.con().restore("t", 0);
    appendUntil(4);

    assertThat(inCheckpoint(4, "add.clusteringProvider || add.tags['k']"))
        .containsExactly("liquidv");
  }

  @Test
  void ofTwoActionsOnOneFileInACommitTheLaterCountsAsInSpark() throws IOException {
    create();
    String add = "{\"add\":" + lake.actions("t", 0, "add").get(0) + "}";
    String remove = "{\"remove\":{\"path\":\"" + addedPath(0) + "\",\"dataChange\":true}}";

    commit(1, remove, add);
    assertThat(lake.rows("FROM t")).containsExactly("0|a");
    commit(2, add, remove);
    assertThat(lake.rows("FROM t")).isEmpty();
  }
}
