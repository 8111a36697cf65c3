package io.tealrun.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Fits Java records and maps to a {@link Shape}. A place takes its kind from its declared type, or
 * else from its first value, and a value that does not fit gives a {@link BadValueException}.
 */
final class JavaRows {
  private static final Shape.Rules RULES = new Shape.Rules(10_000, 0, "MAP(VARCHAR, VARCHAR)");
  private static final Map<Class<?>, Class<?>> PRIMITIVE_OPTIONALS =
      Map.of(
          OptionalInt.class,
          int.class,
          OptionalLong.class,
          long.class,
          OptionalDouble.class,
          double.class);

  /** A record's component, and the place of its values. */
  record Component(Method accessor, Shape shape) {
    @Nullable Object read(Object record) {
      try {
        return accessor.invoke(record);
      } catch (InvocationTargetException | IllegalAccessException e) {
        throw new BadValueException(
            shape.path(), "its accessor failed: " + Objects.requireNonNullElse(e.getCause(), e));
      }
    }
  }

  private final Shape row = Shape.row(RULES);
  private final Map<Shape, Map<Class<?>, List<Component>>> components = new HashMap<>();

  Shape shape() {
    return row;
  }

  /** Gives the rows the columns of a record class, even if no row comes. */
  List<Component> declare(Class<? extends Record> type) {
    return componentsOf(row, type);
  }

  /** Fits a row, and returns it as JSON in which every single value is a string. */
  JsonNode add(Object value) {
    return addStruct(row, value);
  }

  /** As above, for a part of a row. */
  JsonNode add(Shape shape, @Nullable Object wrapped) {
    Object value = unwrap(wrapped);
    if (value == null) {
      return NullNode.getInstance();
    }
    declare(shape, value.getClass());
    return switch (shape.kind()) {
      case UNKNOWN ->
          throw new BadValueException(
              shape.path(),
              "a "
                  + value.getClass().getTypeName()
                  + " has no SQL type. Convert it to text, a number, a java.time value, a record, a list or a map.");
      case LIST -> addList(shape, value);
      case MAP -> addMap(shape, value);
      case STRUCT -> addStruct(shape, value);
      default -> TextNode.valueOf(JavaScalars.add(shape, value));
    };
  }

  private JsonNode addList(Shape shape, Object value) {
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    if (value instanceof Collection<?> items) {
      items.forEach(item -> json.add(add(shape.elements(), item)));
    } else if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        json.add(add(shape.elements(), Array.get(value, i)));
      }
    } else {
      throw BadValueException.conflict(shape, value);
    }
    return json;
  }

  private JsonNode addMap(Shape shape, Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      throw BadValueException.conflict(shape, value);
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      JsonNode key = add(shape.keys(), entry.getKey());
      if (!key.isTextual()) {
        throw new BadValueException(
            shape.keys().path(), "a key must be a single value, and not null.");
      } else if (json.replace(key.textValue(), add(shape.elements(), entry.getValue())) != null) {
        throw new BadValueException(shape.keys().path(), "two keys are the same in SQL.");
      }
    }
    return json;
  }

  private JsonNode addStruct(Shape shape, Object value) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    if (value instanceof Record) {
      for (Component component : componentsOf(shape, value.getClass())) {
        json.set(component.accessor().getName(), add(component.shape(), component.read(value)));
      }
    } else if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (!(entry.getKey() instanceof String name)) {
          throw new BadValueException(
              shape.path(),
              "the key " + entry.getKey() + " is not a String, so it cannot name a column.");
        }
        json.set(name, add(shape.field(name), entry.getValue()));
      }
    } else {
      throw BadValueException.conflict(shape, value);
    }
    return json;
  }

  /** Gives a shape that has no kind yet that of a Java type, if the type tells one. */
  private void declare(Shape shape, Type declared) {
    if (shape.kind() != Kind.UNKNOWN || !(erased(declared) instanceof Class<?> type)) {
      return;
    }
    Kind scalar = Kind.of(PRIMITIVE_OPTIONALS.getOrDefault(type, type));
    if (scalar != Kind.UNKNOWN) {
      shape.widen(scalar);
    } else if (type == Optional.class) {
      declare(shape, argument(declared, 0));
    } else if (type.isRecord()) {
      nest(shape, Kind.STRUCT);
      componentsOf(shape, type);
    } else if (type.isArray() || Collection.class.isAssignableFrom(type)) {
      nest(shape, Kind.LIST);
      declare(shape.elements(), type.isArray() ? type.getComponentType() : argument(declared, 0));
    } else if (Map.class.isAssignableFrom(type)) {
      declareMap(shape, argument(declared, 0), argument(declared, 1));
    }
  }

  /** Values of no declared type may differ from key to key, as only a struct's can. */
  private void declareMap(Shape shape, Type keyType, Type valueType) {
    declare(shape.elements(), valueType);
    if (shape.elements().kind() == Kind.UNKNOWN) {
      nest(shape, Kind.STRUCT);
    } else {
      nest(shape, Kind.MAP);
      declare(shape.keys(), keyType);
    }
  }

  private static void nest(Shape shape, Kind kind) {
    if (!shape.canNest()) {
      throw new BadValueException(
          shape.path(),
          "values nest over "
              + Shape.MAX_DEPTH
              + " deep. A record or collection may not contain itself.");
    }
    shape.widen(kind);
  }

  private List<Component> componentsOf(Shape struct, Class<?> type) {
    return components
        .computeIfAbsent(struct, unused -> new HashMap<>())
        .computeIfAbsent(type, unused -> declareComponents(struct, type));
  }

  private List<Component> declareComponents(Shape struct, Class<?> type) {
    List<Component> found = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Shape field = struct.field(component.getName());
      declare(field, component.getGenericType());
      Method accessor = component.getAccessor();
      if (!accessor.trySetAccessible()) {
        throw new BadValueException(
            struct.path(),
            "cannot read a "
                + type.getName()
                + ". Open its package to tealrun in module-info.java.");
      }
      found.add(new Component(accessor, field));
    }
    return found;
  }

  private static Type erased(Type type) {
    return type instanceof ParameterizedType generic ? generic.getRawType() : type;
  }

  private static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
            && index < generic.getActualTypeArguments().length
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  private static @Nullable Object unwrap(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return unwrap(optional.orElse(null));
    } else if (value instanceof OptionalInt optional) {
      return optional.isPresent() ? optional.getAsInt() : null;
    } else if (value instanceof OptionalLong optional) {
      return optional.isPresent() ? optional.getAsLong() : null;
    } else if (value instanceof OptionalDouble optional) {
      return optional.isPresent() ? optional.getAsDouble() : null;
    }
    return value;
  }
}
