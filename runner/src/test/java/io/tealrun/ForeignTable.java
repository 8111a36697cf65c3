package io.tealrun;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Builds table {@code t} file by file and action by action, as only another engine would. */
final class ForeignTable {
  private final TestLake lake;
  private final ObjectNode metadata = Json.object().put("id", "foreign");
  private final List<ObjectNode> adds = new ArrayList<>();

  ForeignTable(TestLake lake, String... columns) throws IOException {
    this.lake = lake;
    Files.createDirectories(path("_delta_log"));
    metadata.put("schemaString", struct(columns));
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.putArray("partitionColumns");
    metadata.putObject("configuration");
  }

  static String field(String name, String type) {
    return field(name, type, "");
  }

  static String mapped(String name, String type, int id) {
    return field(
        name,
        type,
        "\"delta.columnMapping.id\":"
            + id
            + ",\"delta.columnMapping.physicalName\":\"p"
            + id
            + '"');
  }

  static String field(String name, String type, String metadata) {
    return "{\"name\":%s,\"type\":%s,\"nullable\":true,\"metadata\":{%s}}"
        .formatted(Json.print(name), type(type), metadata);
  }

  static String struct(String... fields) {
    return "{\"type\":\"struct\",\"fields\":[" + String.join(",", fields) + "]}";
  }

  static String array(String element) {
    return "{\"type\":\"array\",\"containsNull\":true,\"elementType\":" + type(element) + "}";
  }

  static String map(String key, String value) {
    return "{\"type\":\"map\",\"valueContainsNull\":true,\"keyType\":%s,\"valueType\":%s}"
        .formatted(type(key), type(value));
  }

  private static String type(String type) {
    return type.startsWith("{") ? type : '"' + type + '"';
  }

  ForeignTable partitionedBy(String column) {
    metadata.withArrayProperty("partitionColumns").add(column);
    return this;
  }

  ForeignTable mappedBy(String mode) {
    metadata.withObjectProperty("configuration").put("delta.columnMapping.mode", mode);
    return this;
  }

  Path path(String name) {
    return lake.tableFolder("t").resolve(name);
  }

  /** Writes a query's rows to a file, and returns its add action. */
  ObjectNode write(String name, String query, String... options) throws SQLException {
    try (var duckdb = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duckdb.createStatement()) {
      statement.execute(
          "COPY (%s) TO %s (FORMAT parquet, %s)"
              .formatted(query, Quote.string(path(name).toString()), String.join(", ", options))
              .replace(", )", ")"));
    }
    return add(name);
  }

  ObjectNode add(String name) {
    ObjectNode add = Json.object().put("path", name).put("size", 1).put("dataChange", true);
    add.put("modificationTime", adds.size()).putObject("partitionValues");
    adds.add(add);
    return add;
  }

  void commit() throws IOException {
    String features = "[\"deletionVectors\",\"columnMapping\",\"timestampNtz\"]";
    Files.writeString(
        lake.commitFile("t", 0),
        """
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":%s,"writerFeatures":%s}}
        {"metaData":%s}
        %s"""
            .formatted(
                features,
                features,
                metadata,
                adds.stream().map(add -> "{\"add\":" + add + "}\n").collect(joining())));
  }
}
