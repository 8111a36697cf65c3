package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.data.DefaultJsonRow;
import io.delta.kernel.internal.actions.SingleAction;
import io.tealrun.internal.util.Json;
import java.net.URI;
import java.util.Map;
import java.util.Set;

/**
 * One action of the log, in the JSON form that commits use, whichever kind of file it came from.
 *
 * @param body its fields, including those that tealrun has no use for
 */
record Action(Action.Type type, ObjectNode body) {
  /** The actions that make up a table's state, and those that point to other files. */
  enum Type {
    PROTOCOL("protocol", "minReaderVersion"),
    METADATA("metaData", "id"),
    TRANSACTION("txn", "appId"),
    DOMAIN_METADATA("domainMetadata", "domain"),
    ADD("add", "path"),
    REMOVE("remove", "path"),
    CDC("cdc", "path"),
    SIDECAR("sidecar", "path");

    /** Its key in a commit's line, and its column in a checkpoint. */
    final String column;

    /** The field that it always has. Some writers store an absent action as a row of nulls. */
    final String keyField;

    Type(String column, String keyField) {
      this.column = column;
      this.keyField = keyField;
    }
  }

  private record LogicalFile(URI path, String deletionVector) {}

  /** The actions about data files. */
  static final Set<Type> FILES = Set.of(Type.ADD, Type.REMOVE);

  /** What the action is about. Of several with equal keys, only the newest counts. */
  Object key() {
    return switch (type) {
      case PROTOCOL, METADATA -> type;
      case TRANSACTION, DOMAIN_METADATA, CDC, SIDECAR ->
          Map.entry(type, body.required(type.keyField).asText());
      case ADD, REMOVE -> new LogicalFile(URI.create(path()), deletionVectorId());
    };
  }

  /** The path of an add, a remove or a sidecar, as the log spells it. */
  String path() {
    return body.required("path").asText();
  }

  /** The identifier of a txn. */
  String appId() {
    return body.required("appId").asText();
  }

  /** The value of a txn. */
  long appVersion() {
    return body.required("version").asLong();
  }

  /** Whether an add or a remove changes the table's rows. */
  boolean changesData() {
    return body.path("dataChange").asBoolean(true);
  }

  private String deletionVectorId() {
    JsonNode vector = body.path("deletionVector");
    if (!vector.hasNonNull("storageType")) {
      return "";
    }
    return vector.path("storageType").asText()
        + vector.path("pathOrInlineDv").asText()
        + (vector.hasNonNull("offset") ? "@" + vector.get("offset") : "");
  }

  /** The action as Kernel takes it, without the fields that Kernel does not know. */
  Row toKernel() {
    return new DefaultJsonRow(Json.object().set(type.column, body), SingleAction.FULL_SCHEMA);
  }
}
