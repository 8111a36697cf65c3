package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/**
 * A column, or a field of a struct.
 *
 * @param metadata what the schema says of it besides, such as its comment and physical name
 */
public record Field(String name, DeltaType type, boolean nullable, Map<String, JsonNode> metadata) {
  private static final String ID = "delta.columnMapping.id";
  private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";

  public Field {
    metadata = Collections.unmodifiableMap(new TreeMap<>(metadata));
  }

  public static Field of(String name, DeltaType type) {
    return new Field(name, type, true, Map.of());
  }

  /** Its name in data files, statistics and partition values. */
  public String physicalName() {
    JsonNode mapped = metadata.get(PHYSICAL_NAME);
    return mapped == null ? name : mapped.asText();
  }

  /** Its Parquet field id, under column mapping. */
  public OptionalInt id() {
    JsonNode id = metadata.get(ID);
    return id == null ? OptionalInt.empty() : OptionalInt.of(id.asInt());
  }

  /** Whether a writer that has no value for it must work out a default instead of storing NULL. */
  public boolean hasDefault() {
    JsonNode expression = metadata.get("CURRENT_DEFAULT");
    return expression != null && !expression.asText().equalsIgnoreCase("NULL");
  }

  public Field withType(DeltaType newType) {
    return new Field(name, newType, nullable, metadata);
  }

  public Field withName(String newName) {
    return new Field(newName, type, nullable, metadata);
  }

  Field mapped(int id, String physicalName) {
    Map<String, JsonNode> more = new HashMap<>(metadata);
    more.put(ID, IntNode.valueOf(id));
    more.put(PHYSICAL_NAME, TextNode.valueOf(physicalName));
    return new Field(name, type, nullable, more);
  }

  /** The field as it would be in a table that does not map columns. */
  public Field unmapped() {
    Map<String, JsonNode> fewer = new HashMap<>(metadata);
    fewer.keySet().removeAll(Set.of(ID, PHYSICAL_NAME));
    return new Field(name, type, nullable, fewer);
  }
}
