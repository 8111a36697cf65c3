package io.tealrun.internal.delta;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.util.Json;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Schemas as the Delta log spells them. */
final class SchemaJson {
  private static final Pattern DECIMAL =
      Pattern.compile("decimal\\(\\s*(\\d+)\\s*,\\s*(\\d+)\\s*\\)");

  private SchemaJson() {}

  static Struct parse(String json) {
    return (Struct) type(Json.parse(json));
  }

  static String print(Struct schema) {
    return node(schema).toString();
  }

  private static DeltaType type(JsonNode node) {
    return switch (node.path("type").asText()) {
      case "struct" ->
          new Struct(node.path("fields").valueStream().map(SchemaJson::field).toList());
      case "array" ->
          new ArrayOf(type(node.path("elementType")), node.path("containsNull").asBoolean(true));
      case "map" ->
          new MapOf(
              type(node.path("keyType")),
              type(node.path("valueType")),
              node.path("valueContainsNull").asBoolean(true));
      default -> leaf(node.asText());
    };
  }

  private static Field field(JsonNode node) {
    return new Field(
        node.path("name").asText(),
        type(node.path("type")),
        node.path("nullable").asBoolean(true),
        node.path("metadata")
            .propertyStream()
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  private static DeltaType leaf(String name) {
    Matcher decimal = DECIMAL.matcher(name.equals("decimal") ? "decimal(10,0)" : name);
    if (decimal.matches()) {
      return new Decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return Arrays.stream(Primitive.values())
        .filter(type -> type.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "it has a column of type " + name + ", which tealrun does not read"));
  }

  private static JsonNode node(DeltaType type) {
    if (type instanceof Primitive primitive) {
      return TextNode.valueOf(primitive.name().toLowerCase(Locale.ROOT));
    } else if (type instanceof Decimal) {
      return TextNode.valueOf(type.sql().toLowerCase(Locale.ROOT));
    }
    ObjectNode node = Json.object();
    if (type instanceof ArrayOf array) {
      node.put("type", "array").set("elementType", node(array.element()));
      node.put("containsNull", array.containsNull());
    } else if (type instanceof MapOf map) {
      node.put("type", "map").set("keyType", node(map.key()));
      node.set("valueType", node(map.value()));
      node.put("valueContainsNull", map.valueContainsNull());
    } else {
      ArrayNode fields = node.put("type", "struct").putArray("fields");
      for (Field field : ((Struct) type).fields()) {
        ObjectNode entry =
            fields.addObject().put("name", field.name()).set("type", node(field.type()));
        entry.put("nullable", field.nullable()).putObject("metadata").setAll(field.metadata());
      }
    }
    return node;
  }
}
