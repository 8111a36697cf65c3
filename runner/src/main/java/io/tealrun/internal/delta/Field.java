package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.util.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A column, or a field of a struct.
 *
 * @param metadata what the schema says of it besides, such as its comment and physical name
 */
public record Field(String name, DeltaType type, boolean nullable, Map<String, JsonNode> metadata) {
  private static final String ID = "delta.columnMapping.id";
  private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
  private static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";
  private static final String COMMENT = "comment";
  private static final String COLLATIONS = "__COLLATIONS";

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

  /** Its type, with the CHAR(n) and VARCHAR(n) that its own metadata declares. */
  public DeltaType declaredType() {
    JsonNode declared = metadata.get(DECLARED_TYPE);
    return declared == null ? type : SparkTypeName.apply(declared.asText(), type);
  }

  /** Its type, if that is CHAR(n). */
  public Optional<BoundedString> charType() {
    return declaredType() instanceof BoundedString text && text.padded()
        ? Optional.of(text)
        : Optional.empty();
  }

  /** Its collation, or that of any field in it. */
  public Optional<String> anyCollation() {
    return Stream.concat(Stream.of(this), type.allFields())
        .flatMap(field -> field.collation().stream())
        .findFirst();
  }

  /**
   * The collation of its strings, unless they compare by their bytes. Its fields have their own.
   */
  public Optional<String> collation() {
    JsonNode byPath = metadata.get(COLLATIONS);
    return byPath == null
        ? Optional.empty()
        : byPath
            .valueStream()
            .map(JsonNode::asText)
            .filter(collation -> !collation.equalsIgnoreCase("spark.UTF8_BINARY"))
            .findFirst();
  }

  /** The field with no limit on the length of its strings, and no collation. */
  public Field withPlainStrings() {
    return without(Set.of(DECLARED_TYPE, COLLATIONS));
  }

  /** The field with a type that has gained parts, which its declared type has to list as well. */
  public Field evolvedTo(DeltaType newType) {
    Field evolved = withType(newType);
    return metadata.containsKey(DECLARED_TYPE) && !newType.equals(type)
        ? evolved.with(DECLARED_TYPE, TextNode.valueOf(SparkTypeName.of(evolved.declaredType())))
        : evolved;
  }

  /** The field with no limit on the length of its strings. */
  public Field withoutLength() {
    return without(Set.of(DECLARED_TYPE));
  }

  public Optional<String> comment() {
    return Optional.ofNullable(metadata.get(COMMENT)).map(JsonNode::textValue);
  }

  /** An empty text takes the comment away. */
  public Field withComment(String text) {
    return text.isEmpty() ? without(Set.of(COMMENT)) : with(COMMENT, TextNode.valueOf(text));
  }

  public Field withNullable(boolean mayBeNull) {
    return new Field(name, type, mayBeNull, metadata);
  }

  public Field withType(DeltaType newType) {
    return new Field(name, newType, nullable, metadata);
  }

  public Field withName(String newName) {
    var renamed = new Field(newName, type, nullable, metadata);
    JsonNode collations = metadata.get(COLLATIONS);
    if (collations == null) {
      return renamed;
    }
    // Each collation is kept under a path that starts with the field's name.
    ObjectNode byPath = Json.object();
    collations.forEachEntry(
        (path, collation) ->
            byPath.set(
                path.startsWith(name) ? newName + path.substring(name.length()) : path, collation));
    return renamed.with(COLLATIONS, byPath);
  }

  Field mapped(int id, String physicalName) {
    return with(ID, IntNode.valueOf(id)).with(PHYSICAL_NAME, TextNode.valueOf(physicalName));
  }

  /** The field as it would be in a table that does not map columns. */
  public Field unmapped() {
    return without(Set.of(ID, PHYSICAL_NAME));
  }

  Field with(String key, JsonNode value) {
    Map<String, JsonNode> more = new HashMap<>(metadata);
    more.put(key, value);
    return new Field(name, type, nullable, more);
  }

  Field without(Set<String> keys) {
    Map<String, JsonNode> fewer = new HashMap<>(metadata);
    fewer.keySet().removeAll(keys);
    return new Field(name, type, nullable, fewer);
  }
}
