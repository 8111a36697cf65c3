package io.tealrun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a checkpoint with DuckDB alone, into a form in which two writers' files can be compared.
 */
final class CheckpointActions {
  private static final ObjectMapper JSON = new ObjectMapper();

  private CheckpointActions() {}

  /** Each action without its null fields, and without the typed copies unless they are wanted. */
  static List<JsonNode> in(Tealrun con, Path checkpoint, boolean withParsed) throws IOException {
    List<JsonNode> actions = new ArrayList<>();
    for (String row :
        con.sql("SELECT to_json(c)::VARCHAR FROM read_parquet(?) c", checkpoint.toString())
            .list(String.class)) {
      JsonNode action = JSON.readTree(row);
      if (!withParsed && action.get("add") instanceof ObjectNode add) {
        add.remove(List.of("stats_parsed", "partitionValues_parsed"));
      }
      if (action.at("/add/stats").isTextual() && action.get("add") instanceof ObjectNode add) {
        add.set("stats", JSON.readTree(add.get("stats").asText()));
      }
      if (action.get("protocol") instanceof ObjectNode protocol) {
        List.of("readerFeatures", "writerFeatures").forEach(list -> sort(protocol, list));
      }
      actions.add(withoutNulls(action));
    }
    return actions;
  }

  static boolean isSparks(Tealrun con, Path checkpoint) {
    return con.sql(
            "SELECT count(*) > 0 FROM parquet_kv_metadata(?) WHERE key = 'org.apache.spark.version'",
            checkpoint.toString())
        .value(Boolean.class);
  }

  private static void sort(ObjectNode protocol, String list) {
    protocol.set(
        list,
        JSON.valueToTree(
            protocol.path(list).valueStream().map(JsonNode::asText).sorted().toList()));
  }

  private static JsonNode withoutNulls(JsonNode node) {
    node.forEach(CheckpointActions::withoutNulls);
    if (node instanceof ObjectNode object) {
      object.removeIf(value -> value.isNull() || (value.isContainerNode() && value.isEmpty()));
    }
    return node;
  }
}
