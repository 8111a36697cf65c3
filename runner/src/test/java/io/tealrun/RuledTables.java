package io.tealrun;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.util.Json;
import java.io.IOException;
import java.util.Map;

/** Gives a table that has one commit the column metadata that only other engines set. */
final class RuledTables {
  private RuledTables() {}

  static String generated(String expression) {
    return Json.print(Map.of("delta.generationExpression", expression));
  }

  static String defaulting(String expression) {
    return Json.print(Map.of("CURRENT_DEFAULT", expression));
  }

  static String invariant(String expression) {
    return Json.print(
        Map.of(
            "delta.invariants",
            Json.print(Map.of("expression", Map.of("expression", expression)))));
  }

  static String identity(long start, long step, boolean allowsExplicitInsert) {
    return Json.print(
        Map.of(
            "delta.identity.start",
            start,
            "delta.identity.step",
            step,
            "delta.identity.allowExplicitInsert",
            allowsExplicitInsert));
  }

  /** Adds metadata to the columns of {@code t}, and the features that it needs. */
  static void declare(TestLake lake, Map<String, String> metadata) throws IOException {
    lake.editCommit(
        "t",
        0,
        log -> log.lines().map(line -> edit(Json.parse(line), metadata) + "\n").collect(joining()));
  }

  private static JsonNode edit(JsonNode action, Map<String, String> metadata) {
    if (action.get("protocol") instanceof ObjectNode protocol) {
      protocol
          .put("minWriterVersion", 7)
          .set(
              "writerFeatures",
              Json.parse(
                  "[invariants,checkConstraints,generatedColumns,identityColumns,allowColumnDefaults,changeDataFeed%s]"
                      .formatted(
                          protocol.get("minReaderVersion").asInt() == 2 ? ",columnMapping" : "")
                      .replaceAll("\\w+", "\"$0\"")));
    } else if (action.get("metaData") instanceof ObjectNode table) {
      JsonNode schema = Json.parse(table.get("schemaString").asText());
      for (JsonNode field : schema.get("fields")) {
        ((ObjectNode) field.get("metadata"))
            .setAll(
                (ObjectNode) Json.parse(metadata.getOrDefault(field.get("name").asText(), "{}")));
      }
      table.put("schemaString", schema.toString());
    }
    return action;
  }
}
