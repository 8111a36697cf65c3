package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.util.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns data files into add and remove actions, and back. */
final class FileActions {
  private FileActions() {}

  static DataFile dataFile(Action add) {
    JsonNode body = add.body();
    return new DataFile(
        add.path(),
        textMap(body.path("partitionValues")),
        body.required("size").asLong(),
        body.required("modificationTime").asLong(),
        Optional.ofNullable(body.path("stats").textValue()),
        deletionVector(add),
        optionalLong(body.path("baseRowId")),
        optionalLong(body.path("defaultRowCommitVersion")),
        textMap(body.path("tags")),
        Optional.ofNullable(body.path("clusteringProvider").textValue()));
  }

  /** The paths of what an action needs: its file, and any that holds its deletion vector. */
  static List<String> paths(Action action) {
    return DeletionVectorFile.withVector(action.path(), deletionVector(action));
  }

  private static Optional<DataFile.DeletionVector> deletionVector(Action action) {
    JsonNode vector = action.body().path("deletionVector");
    if (!vector.hasNonNull("storageType")) {
      return Optional.empty();
    }
    return Optional.of(
        new DataFile.DeletionVector(
            vector.required("storageType").asText(),
            vector.required("pathOrInlineDv").asText(),
            optionalLong(vector.path("offset")).map(Math::toIntExact),
            vector.required("sizeInBytes").asInt(),
            vector.required("cardinality").asLong()));
  }

  private static Optional<Long> optionalLong(JsonNode value) {
    return value.isNumber() ? Optional.of(value.asLong()) : Optional.empty();
  }

  private static Map<String, @Nullable String> textMap(JsonNode object) {
    if (object.isEmpty()) {
      return Map.of();
    }
    Map<String, @Nullable String> map = new HashMap<>();
    object.forEachEntry((key, value) -> map.put(key, value.isNull() ? null : value.asText()));
    return map;
  }

  static Action add(DataFile file, boolean dataChange) {
    ObjectNode body = describe(file, dataChange).put("modificationTime", file.modificationTime());
    file.stats().ifPresent(stats -> body.put("stats", stats));
    file.clusteringProvider().ifPresent(provider -> body.put("clusteringProvider", provider));
    return new Action(Action.Type.ADD, body);
  }

  static Action remove(DataFile file, boolean dataChange, long millis) {
    return new Action(
        Action.Type.REMOVE,
        describe(file, dataChange)
            .put("deletionTimestamp", millis)
            .put("extendedFileMetadata", true));
  }

  /** The body of a cdc action. */
  static ObjectNode changeFile(DataFile file) {
    return describe(file, /* dataChange= */ false);
  }

  /**
   * What add and remove share. Path and deletion vector are a file's identity, so both are exact.
   */
  private static ObjectNode describe(DataFile file, boolean dataChange) {
    ObjectNode node =
        Json.object()
            .put("path", file.path())
            .put("size", file.size())
            .put("dataChange", dataChange);
    file.partitionValues().forEach(node.putObject("partitionValues")::put);
    if (!file.tags().isEmpty()) {
      file.tags().forEach(node.putObject("tags")::put);
    }
    file.baseRowId().ifPresent(id -> node.put("baseRowId", id));
    file.defaultRowCommitVersion()
        .ifPresent(version -> node.put("defaultRowCommitVersion", version));
    file.deletionVector().ifPresent(vector -> node.set("deletionVector", describe(vector)));
    return node;
  }

  private static ObjectNode describe(DataFile.DeletionVector vector) {
    ObjectNode node =
        Json.object()
            .put("storageType", vector.storageType())
            .put("pathOrInlineDv", vector.pathOrInlineDv());
    vector.offset().ifPresent(offset -> node.put("offset", offset));
    return node.put("sizeInBytes", vector.sizeInBytes()).put("cardinality", vector.cardinality());
  }
}
