package io.tealrun.internal.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.sql.Quote;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Records, and maps whose keys name fields. It has every field that any of them had. */
final class StructShape implements Shape {
  private static final int MAX_FIELDS = 10_000;

  private final Slot slot;
  private final Map<String, Slot> fields = new LinkedHashMap<>();
  private final Set<String> namesInAnyCase = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Class<?>, List<Method>> accessors = new HashMap<>();

  StructShape(Slot slot) {
    this.slot = slot;
  }

  boolean isEmpty() {
    return fields.isEmpty();
  }

  /** Adds a record's components as fields, and returns their accessors. */
  List<Method> declare(Class<?> type) {
    return accessors.computeIfAbsent(
        type, unused -> Arrays.stream(type.getRecordComponents()).map(this::declare).toList());
  }

  private Method declare(RecordComponent component) {
    field(component.getName(), component.getGenericType());
    Method accessor = component.getAccessor();
    if (!accessor.trySetAccessible()) {
      throw slot.error(
          "cannot read a "
              + component.getDeclaringRecord().getName()
              + ". Open its package to tealrun in module-info.java.");
    }
    return accessor;
  }

  @Override
  public JsonNode add(Object value) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    if (value instanceof Record) {
      for (Method accessor : declare(value.getClass())) {
        json.set(
            accessor.getName(), field(accessor.getName(), Object.class).add(read(accessor, value)));
      }
    } else if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (!(entry.getKey() instanceof String name)) {
          throw slot.error(
              "the key " + entry.getKey() + " is not a String, so it cannot name a column.");
        }
        json.set(name, field(name, Object.class).add(entry.getValue()));
      }
    } else {
      throw slot.conflict(value);
    }
    return json;
  }

  private Slot field(String name, Type declared) {
    Slot field = fields.get(name);
    if (field == null) {
      field = slot.child(name, declared);
      if (name.isEmpty() || name.contains("\0")) {
        throw slot.error("a key that is empty or holds NUL cannot name a column.");
      } else if (!namesInAnyCase.add(name)) {
        throw field.error("an earlier name differs from this one only in case, which SQL ignores.");
      } else if (fields.size() == MAX_FIELDS) {
        throw slot.error(
            "there are over " + MAX_FIELDS + " different keys. Make each entry a row.");
      }
      fields.put(name, field);
    }
    return field;
  }

  private @Nullable Object read(Method accessor, Object record) {
    try {
      return accessor.invoke(record);
    } catch (InvocationTargetException | IllegalAccessException e) {
      throw field(accessor.getName(), Object.class)
          .error("its accessor failed: " + Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** SQL has no struct without fields, but an empty map says the same. */
  @Override
  public String type(UnaryOperator<String> leaf) {
    return fields.isEmpty()
        ? "MAP(VARCHAR, VARCHAR)"
        : fields.entrySet().stream()
            .map(field -> Quote.identifier(field.getKey()) + " " + field.getValue().type(leaf))
            .collect(joining(", ", "STRUCT(", ")"));
  }
}
