package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteOptionsTest {
  private static final String FAILS = "SELECT error('the query ran')::INT AS a";

  @RegisterExtension final TestLake lake = new TestLake();

  private ResultWriter write(Mode mode, String sql) {
    return lake.con().sql(sql).write().mode(mode);
  }

  @Test
  void thePipelineFileBuildsWhatJavaBuilds() throws IOException {
    Path file =
        Files.writeString(
            lake.folder().resolve("p.yaml"),
            """
        tasks:
          - {sql: t, mode: append, partition_by: [a, b], sort_by: [c], merge_schema: true,
             properties: {delta.appendOnly: true, owner: 007}}
          - {sql: u, mode: overwrite, partition_by: []}
        """);

    assertThat(PipelineFile.load(file).pipeline().tasks())
        .containsExactly(
            Task.sql("t", Mode.APPEND)
                .partitionBy("a", "b")
                .sortBy("c")
                .mergeSchema()
                .property("delta.appendOnly", "true")
                .property("owner", "007"),
            Task.sql("u", Mode.OVERWRITE).partitionBy());
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void mergeSchemaAddsFieldsAtAnyDepth(String mapping) {
    write(Mode.OVERWRITE, "SELECT 1 AS a, {'x': 1} AS s, [{'x': 1}] AS l, MAP {'k': {'x': 1}} AS m")
        .property("delta.columnMapping.mode", mapping)
        .saveAsTable("t");
    String wider =
        "SELECT 'n' AS b, 2.0 AS A, {'y': 3, 'x': 2} AS s, [{'y': 3}] AS l, MAP {'k': {'x': 2, 'y': 3}} AS m";
    assertThatThrownBy(() -> lake.append("t", wider))
        .hasMessageContainingAll("s.y", "merge_schema");

    write(Mode.APPEND, wider).mergeSchema().saveAsTable("t");

    assertThat(lake.rows("FROM t ORDER BY a"))
        .containsExactly(
            "1|{'x': 1, 'y': NULL}|[{'x': 1, 'y': NULL}]|{k={'x': 1, 'y': NULL}}|NULL",
            "2|{'x': 2, 'y': 3}|[{'x': NULL, 'y': 3}]|{k={'x': 2, 'y': 3}}|n");
  }

  @Test
  void rowsWrittenBeforeColumnMappingStartsStayReadable() {
    for (String table : List.of("t", "u")) {
      write(Mode.OVERWRITE, "SELECT 'x' AS p, {'a': 1} AS s").partitionBy("p").saveAsTable(table);
    }
    String query = "SELECT 'y' AS p, {'a': 2} AS s";
    write(Mode.APPEND, query + ", 3 AS \"Order ID\"")
        .mergeSchema()
        .property("delta.columnMapping.mode", "name")
        .saveAsTable("t");
    write(Mode.APPEND, query).property("delta.columnMapping.mode", "name").saveAsTable("u");

    assertThat(lake.rows("FROM t ORDER BY p")).containsExactly("x|{'a': 1}|NULL", "y|{'a': 2}|3");
    assertThat(lake.rows("FROM u ORDER BY p")).containsExactly("x|{'a': 1}", "y|{'a': 2}");
    assertThatThrownBy(
            () ->
                write(Mode.APPEND, query)
                    .property("delta.columnMapping.mode", "none")
                    .saveAsTable("u"))
        .hasMessageContaining("only change from none to name");
  }

  @ParameterizedTest
  @CsvSource({
    "owner, sales, 1, 2, ''",
    "delta.appendOnly, true, 1, 2, ''",
    "delta.parquet.vorder.enabled, true, 1, 2, ''",
    "delta.autoOptimize.optimizeWrite, true, 1, 2, ''",
    "delta.autoOptimize.autoCompact, auto, 1, 2, ''",
    "delta.targetFileSize, 128mb, 1, 2, ''",
    "delta.isolationLevel, WriteSerializable, 1, 2, ''",
    "delta.setTransactionRetentionDuration, interval 30 days, 1, 2, ''",
    "delta.enableChangeDataFeed, true, 1, 7, changeDataFeed",
    "delta.columnMapping.mode, id, 2, 7, columnMapping",
    "delta.enableDeletionVectors, true, 3, 7, deletionVectors",
    "delta.enableTypeWidening, true, 3, 7, typeWidening",
    "delta.enableRowTracking, true, 1, 7, rowTracking",
    "delta.enableInCommitTimestamps, true, 1, 7, inCommitTimestamp"
  })
  void aPropertyRaisesTheProtocolNoFurtherThanItNeeds(
      String key, String value, int reader, int writer, String feature) {
    for (int run = 0; run < 2; run++) {
      write(Mode.APPEND, "SELECT 1 AS a").property(key, value).saveAsTable("t");
    }

    JsonNode protocol = lake.actions("t", 0, "protocol").get(0);
    assertThat(protocol.get("minReaderVersion").asInt()).isEqualTo(reader);
    assertThat(protocol.get("minWriterVersion").asInt()).isEqualTo(writer);
    assertThat(protocol.path("writerFeatures").toString()).contains(feature);
    assertThat(lake.actions("t", 0, "metaData").get(0).get("configuration").get(key).asText())
        .isEqualTo(value);
    assertThat(lake.actions("t", 1, "metaData")).isEmpty();
    assertThat(lake.rows("FROM t")).containsExactly("1", "1");
  }

  @ParameterizedTest
  @CsvSource({
    "delta.apendOnly, true",
    "delta.appendOnly, yes",
    "delta.targetFileSize, large",
    "delta.setTransactionRetentionDuration, 1 day2 hours",
    "delta.setTransactionRetentionDuration, interval 999999999 weeks",
    "delta.setTransactionRetentionDuration, 1 month",
    "delta.compatibility.symlinkFormatManifest.enabled, true",
    "delta.checkpointInterval, 0",
    "delta.logRetentionDuration, soon",
    "delta.dataSkippingNumIndexedCols, many",
    "delta.dataSkippingStatsColumns, missing",
    "delta.columnMapping.mode, other",
    "delta.columnMapping.maxColumnId, 1",
    "delta.parquet.compression.codec, zip",
    "delta.enableIcebergCompatV2, true",
    "delta.feature.catalogManaged, supported",
    "delta.minWriterVersion, 7",
    "delta.constraints.positive, a > 0"
  })
  void aPropertyThatCannotBeHonouredIsRefusedBeforeTheQueryRuns(String key, String value) {
    assertThatThrownBy(() -> write(Mode.OVERWRITE, FAILS).property(key, value).saveAsTable("t"))
        .hasMessageContaining("Property " + key);
    assertThat(lake.tableFolder("t")).doesNotExist();
  }

  @Test
  void propertiesChooseTheCodecAndTheColumnsWithStatistics() {
    write(Mode.OVERWRITE, "SELECT 1 AS a, {'x': 2, 'y': 3} AS s, 4 AS ab")
        .property("delta.dataSkippingStatsColumns", "A, `s`.y")
        .property("delta.parquet.compression.codec", "ZSTD")
        .saveAsTable("t");

    JsonNode stats = Json.parse(lake.actions("t", 0, "add").get(0).get("stats").asText());
    assertThat(stats.get("maxValues")).hasToString("{\"a\":1,\"s\":{\"y\":3}}");
    assertThat(
            lake.rows(
                "SELECT DISTINCT compression FROM parquet_metadata('"
                    + lake.tableFolder("t")
                    + "/*.zstd.parquet')"))
        .containsExactly("ZSTD");
  }

  @Test
  void aColumnThatIsNotThereIsNamed() {
    assertThatThrownBy(
            () -> write(Mode.OVERWRITE, "SELECT 1 AS region").sortBy("regoin").saveAsTable("t"))
        .hasMessageContainingAll("sort_by names regoin", "region");
  }

  @Test
  void anUnknownPropertyIsBlamedOnItsName() {
    assertThatThrownBy(
            () -> write(Mode.OVERWRITE, FAILS).property("delta.apendOnly", "true").saveAsTable("t"))
        .hasMessageContainingAll("no Delta property of that name", "'delta.appendOnly'");
  }
}
