package io.tealrun.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.util.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The actions of one commit that bear on its changes to rows.
 *
 * @param info its commitInfo action, which may be empty
 * @param definition the table's new definition, if it sets one
 */
record LoggedCommit(
    long version,
    JsonNode info,
    Optional<TableDefinition> definition,
    List<Action> adds,
    List<Action> removes,
    List<DataFile> changeFiles) {

  static LoggedCommit read(DeltaTable table, long version) throws IOException {
    JsonNode info = Json.object();
    Optional<TableDefinition> definition = Optional.empty();
    List<Action> adds = new ArrayList<>();
    List<Action> removes = new ArrayList<>();
    List<DataFile> changeFiles = new ArrayList<>();
    try (var lines =
        new BufferedReader(Channels.newReader(table.commitFile(version).open(), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        JsonNode action = Json.parse(line);
        if (action.get("add") instanceof ObjectNode add) {
          adds.add(new Action(Action.Type.ADD, add));
        } else if (action.get("remove") instanceof ObjectNode remove) {
          removes.add(new Action(Action.Type.REMOVE, remove));
        } else if (action.get("cdc") instanceof ObjectNode cdc) {
          changeFiles.add(
              FileActions.dataFile(new Action(Action.Type.ADD, cdc.put("modificationTime", 0))));
        } else if (action.get("metaData") instanceof ObjectNode metadata) {
          definition = Optional.of(definition(metadata));
        } else if (action.get("commitInfo") instanceof ObjectNode found) {
          info = found;
        }
      }
    }
    return new LoggedCommit(version, info, definition, adds, removes, changeFiles);
  }

  private static TableDefinition definition(JsonNode metadata) {
    Map<String, String> properties = new HashMap<>();
    metadata
        .path("configuration")
        .forEachEntry((key, value) -> properties.put(key, value.asText()));
    return new TableDefinition(
            SchemaJson.parse(metadata.required("schemaString").asText()),
            metadata.path("partitionColumns").valueStream().map(JsonNode::asText).toList(),
            properties,
            List.of(),
            Optional.empty())
        .withoutStaleMapping();
  }

  /** Whether it may have put other files in place of all the table's. */
  boolean mayReplaceFiles() {
    return !(adds.isEmpty() && removes.isEmpty());
  }

  boolean isRestore() {
    return info.path("operation").asText().equals(Operation.RESTORE.label());
  }
}
