package io.tealrun.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Maps whose values have one declared type. */
record MapShape(Slot slot, Slot keys, Slot values) implements Shape {
  @Override
  public JsonNode add(Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      throw slot.conflict(value);
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      JsonNode key = keys.add(entry.getKey());
      if (!key.isTextual()) {
        throw keys.error("a key must be a single value, and not null.");
      }
      if (json.replace(key.textValue(), values.add(entry.getValue())) != null) {
        throw keys.error("two keys are the same in SQL.");
      }
    }
    return json;
  }

  @Override
  public String type(UnaryOperator<String> leaf) {
    return "MAP(" + keys.type(leaf) + ", " + values.type(leaf) + ")";
  }
}
