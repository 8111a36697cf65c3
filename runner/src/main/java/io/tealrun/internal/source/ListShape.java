package io.tealrun.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.function.UnaryOperator;

/** Collections and arrays. */
record ListShape(Slot slot, Slot elements) implements Shape {
  @Override
  public JsonNode add(Object value) {
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    if (value instanceof Collection<?> items) {
      items.forEach(item -> json.add(elements.add(item)));
    } else if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        json.add(elements.add(Array.get(value, i)));
      }
    } else {
      throw slot.conflict(value);
    }
    return json;
  }

  @Override
  public String type(UnaryOperator<String> leaf) {
    return elements.type(leaf) + "[]";
  }
}
