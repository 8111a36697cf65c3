package io.tealrun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writes to tables with features that only other engines turn on. */
class ForeignTableWriteTest {
  private static final String ROW = "SELECT 1 AS a, 'x' AS p";
  private static final String FAILS = "SELECT error('the query ran')::INT AS a, 'x' AS p";

  @RegisterExtension final TestLake lake = new TestLake();

  private void create(
      String features, Map<String, String> properties, String metadataOfA, String... partitions)
      throws IOException {
    lake.con().sql(ROW).write().mode(Mode.OVERWRITE).partitionBy(partitions).saveAsTable("t");
    edit(
        "protocol",
        protocol -> {
          List<String> names = List.of(features.split(" ", -1));
          List<String> forReaders =
              names.stream()
                  .filter(Set.of("deletionVectors", "typeWidening", "variantType")::contains)
                  .toList();
          protocol
              .put("minWriterVersion", 7)
              .set("writerFeatures", new ObjectMapper().valueToTree(names));
          if (!forReaders.isEmpty()) {
            protocol
                .put("minReaderVersion", 3)
                .set("readerFeatures", new ObjectMapper().valueToTree(forReaders));
          }
        });
    edit(
        "metaData",
        metadata -> {
          JsonNode schema = Json.parse(metadata.get("schemaString").asText());
          ((ObjectNode) schema.at("/fields/0")).set("metadata", Json.parse(metadataOfA));
          metadata
              .put("schemaString", schema.toString())
              .set("configuration", new ObjectMapper().valueToTree(properties));
        });
  }

  private void edit(String kind, Consumer<ObjectNode> change) throws IOException {
    lake.editCommit(
        "t",
        0,
        log ->
            log.lines()
                .map(
                    line -> {
                      JsonNode action = Json.parse(line);
                      if (action.get(kind) instanceof ObjectNode body) {
                        change.accept(body);
                      }
                      return action + "\n";
                    })
                .collect(joining()));
  }

  private void assertRefused(ThrowingCallable write, String reason) throws IOException {
    List<Path> before = lake.contents("t");
    assertThatThrownBy(write)
        .hasMessageContainingAll("dbo.t", reason)
        .hasMessageNotContaining("the query ran");
    assertThat(lake.contents("t")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      checkConstraints | delta.constraints.c         | hash(a) > 0 | {}                              | function hash
          generatedColumns | k                           | v     | {"delta.generationExpression": "hash(p)"} | function hash
          invariants       | k                           | v     | {"delta.invariants": "{}"}            | invariant of a
          identityColumns  | k                           | v     | {"delta.identity.start": 1, "delta.identity.step": 1, "delta.identity.allowExplicitInsert": false} | ALWAYS AS IDENTITY
          icebergCompatV2  | delta.enableIcebergCompatV2 | true  | {}                                    | Iceberg
      futureFeature    | k                           | v     | {}                                    | futureFeature
      """)
  void whatCannotBeHonouredIsRefused(
      String feature, String key, String value, String metadata, String reason) throws IOException {
    create(feature, Map.of(key, value), metadata);
    assertRefused(() -> lake.append("t", FAILS), reason);
    assertRefused(() -> lake.overwrite("t", FAILS), reason);
  }

  @Test
  void someTablesTakeOnlyAppends() throws IOException {
    String property = "delta.appendOnly";
    create("appendOnly", Map.of(property, "true"), "{}");

    assertRefused(() -> lake.overwrite("t", FAILS), property);
    assertRefused(() -> lake.con().sql("DELETE FROM t"), property);
    lake.append("t", ROW);
    assertThat(lake.rows("FROM t")).hasSize(2);
  }

  @Test
  void aDefaultIsNeverReplacedByNull() throws IOException {
    create("allowColumnDefaults", Map.of(), "{\"CURRENT_DEFAULT\": \"current_user()\"}");
    assertRefused(() -> lake.append("t", "SELECT 'y' AS p"), "a default for column a");
    lake.append("t", ROW);
    assertThat(lake.rows("FROM t")).hasSize(2);
  }

  @Test
  void aWidenedColumnKeepsItsRecordOfChanges() throws IOException {
    create(
        "typeWidening",
        Map.of("delta.enableTypeWidening", "true"),
        "{\"delta.typeChanges\": [{\"fromType\": \"integer\", \"toType\": \"long\"}]}");
    edit(
        "metaData",
        metadata ->
            metadata.put(
                "schemaString",
                metadata
                    .get("schemaString")
                    .asText()
                    .replace("\"type\":\"integer\"", "\"type\":\"long\"")));

    lake.con()
        .sql("SELECT 5000000000 AS a, 2 AS b")
        .write()
        .mode(Mode.APPEND)
        .mergeSchema()
        .saveAsTable("t");

    assertThat(lake.rows("SELECT a FROM t ORDER BY a")).containsExactly("1", "5000000000");
    assertThat(lake.actions("t", 1, "metaData").get(0).get("schemaString").asText())
        .contains("delta.typeChanges");
  }

  @Test
  void anOverwriteRepeatsTheDeletionVectorOfWhatItRemoves() throws IOException {
    create("deletionVectors", Map.of(), "{}");
    JsonNode vector =
        Json.parse(
            "{\"storageType\":\"u\",\"pathOrInlineDv\":\"ab^-aqEH.-t@S}K{vb[*k^\",\"offset\":4,\"sizeInBytes\":40,\"cardinality\":1}");
    edit("add", add -> add.set("deletionVector", vector));

    lake.append("t", ROW);
    lake.overwrite("t", "SELECT 2 AS a");

    assertThat(lake.actions("t", 2, "remove"))
        .map(remove -> remove.get("deletionVector"))
        .containsExactlyInAnyOrder(vector, null);
    assertThat(lake.connect(builder -> builder).sql("FROM t").list(Integer.class))
        .containsExactly(2);
  }

  @Test
  void partitionColumnsAreStoredWhereTheTableAsksForIt() throws IOException {
    create("materializePartitionColumns", Map.of(), "{}", "p");
    lake.append("t", "SELECT 2 AS a, 'y' AS p");

    assertThat(
            lake.rows(
                "FROM read_parquet('"
                    + lake.tableFolder("t")
                    + "/p=y/*', hive_partitioning = false)"))
        .containsExactly("2|y");
    assertThat(lake.rows("FROM t ORDER BY a")).containsExactly("1|x", "2|y");
  }

  @Test
  void aClusteredTableKeepsItsColumnsAndStaysUnpartitioned() throws IOException {
    create("clustering domainMetadata", Map.of(), "{}");
    clusterByA();

    assertRefused(() -> lake.overwrite("t", "SELECT 'x' AS p"), "clustered by a");
    assertRefused(
        () -> lake.con().sql(FAILS).write().mode(Mode.OVERWRITE).partitionBy("p").saveAsTable("t"),
        "cannot be partitioned");
    lake.overwrite("t", ROW);
    assertThat(lake.actions("t", 1, "add").get(0).get("stats").asText())
        .contains("\"minValues\":{\"a\":1");
  }

  @Test
  void rowIdsAndCommitTimestampsOnlyGrow() {
    lake.con()
        .sql("FROM range(3)")
        .write()
        .mode(Mode.APPEND)
        .property("delta.enableRowTracking", "true")
        .property("delta.enableInCommitTimestamps", "true")
        .saveAsTable("t");
    lake.append("t", "FROM range(2)");
    lake.overwrite("t", "FROM range(1)");

    assertThat(List.of(0, 1, 2))
        .map(version -> lake.actions("t", version, "add").get(0).get("baseRowId").asInt())
        .containsExactly(0, 3, 5);
    assertThat(lake.actions("t", 2, "remove"))
        .map(remove -> remove.get("baseRowId").asInt())
        .containsExactlyInAnyOrder(0, 3);
    assertThat(
            Stream.of(0, 1, 2)
                .map(
                    version ->
                        lake.actions("t", version, "commitInfo")
                            .get(0)
                            .get("inCommitTimestamp")
                            .asLong()))
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({"'', true", "false, false"})
  void theOlderNameOfTheChangeFeedCountsUnlessTheNewerIsSet(String newer, boolean feeds)
      throws IOException {
    Map<String, String> properties = new HashMap<>(Map.of("delta.enableChangeDataCapture", "true"));
    if (!newer.isEmpty()) {
      properties.put("delta.enableChangeDataFeed", newer);
    }
    create("changeDataFeed", properties, "{}");
    ResultWriter merge =
        lake.con().sql("SELECT 1 AS a, 'y' AS p").write().mode(Mode.MERGE).key("a");

    merge.saveAsTable("t");

    assertThat(lake.rows("FROM t")).containsExactly("1|y");
    assertThat(lake.actions("t", 1, "cdc")).hasSize(feeds ? 1 : 0);
  }

  @Test
  void noRowIdsAreAssignedWhileRowTrackingIsSuspended() throws IOException {
    create("rowTracking domainMetadata", Map.of("delta.rowTrackingSuspended", "true"), "{}");

    lake.append("t", ROW);

    assertThat(lake.commitFile("t", 1))
        .content()
        .contains("\"add\"")
        .doesNotContain("baseRowId", "defaultRowCommitVersion", "domainMetadata");
  }

  @ParameterizedTest
  @CsvSource({"delta.dataSkippingStatsColumns, p", "delta.dataSkippingNumIndexedCols, 0"})
  void aClusteringColumnAlwaysHasStatistics(String property, String value) throws IOException {
    create("clustering domainMetadata", Map.of(property, value), "{}");
    clusterByA();

    lake.append("t", ROW);

    assertThat(lake.actions("t", 1, "add").get(0).get("stats").asText())
        .contains("\"minValues\":{\"a\":1");
  }

  @Test
  void notNullBringsTheInvariantsFeature() throws IOException {
    create("appendOnly", Map.of(), "{}");

    lake.con().sql("CREATE OR REPLACE TABLE t (a INT NOT NULL)");

    assertThat(lake.actions("t", 1, "protocol").get(0).get("writerFeatures"))
        .map(JsonNode::asText)
        .containsExactlyInAnyOrder("appendOnly", "invariants");
  }

  @Test
  void optimizeAddsTheInvariantsFeatureWhereItWasLeftOut() throws IOException {
    create("appendOnly", Map.of(), "{}");
    lake.editCommit("t", 0, log -> log.replace("nullable\\\":true", "nullable\\\":false"));

    lake.con().optimize("t");

    assertThat(lake.actions("t", 1, "protocol").get(0).toString()).contains("invariants");
  }

  private void clusterByA() throws IOException {
    ObjectNode domain =
        Json.object()
            .put("domain", "delta.clustering")
            .put("configuration", "{\"clusteringColumns\":[[\"a\"]]}")
            .put("removed", false);
    lake.editCommit("t", 0, log -> log + Json.object().set("domainMetadata", domain) + "\n");
  }
}
