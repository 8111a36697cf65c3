package io.tealrun.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.tealrun.TealrunException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A column, field or list element. Its declared type gives its shape, or else its first value. */
final class Slot {
  private static final int MAX_DEPTH = 32;

  private final String path;
  private final int depth;
  private @Nullable Shape shape;

  private Slot(String path, int depth) {
    this.path = path;
    this.depth = depth;
  }

  static Slot row() {
    return new Slot("", 0);
  }

  Slot child(String name, Type declared) {
    if (depth == MAX_DEPTH) {
      throw error(
          "values nest over "
              + MAX_DEPTH
              + " deep. A record or collection may not contain itself.");
    }
    var child = new Slot(path.isEmpty() ? name : path + "." + name, depth + 1);
    child.shape = child.shapeOf(declared);
    return child;
  }

  JsonNode add(@Nullable Object wrapped) {
    Object value = unwrap(wrapped);
    if (value == null) {
      return NullNode.getInstance();
    }
    if (shape == null) {
      shape = shapeOf(value.getClass());
    }
    if (shape == null) {
      throw error(
          "a "
              + value.getClass().getTypeName()
              + " has no SQL type. Convert it to text, a number, a java.time value, a record, a list or a map.");
    }
    return shape.add(value);
  }

  /** A slot that has neither a declared type nor a value is text. */
  String type(UnaryOperator<String> leaf) {
    return shape == null ? "VARCHAR" : shape.type(leaf);
  }

  TealrunException conflict(Object value) {
    return error(
        "a %s does not fit the %s of earlier values. Use one type."
            .formatted(value.getClass().getTypeName(), type(UnaryOperator.identity())));
  }

  TealrunException error(String problem) {
    return new BadValueException((path.isEmpty() ? "" : ", column " + path) + ": " + problem);
  }

  private @Nullable Shape shapeOf(Type declared) {
    Type raw = declared instanceof ParameterizedType generic ? generic.getRawType() : declared;
    if (!(raw instanceof Class<?> type)) {
      return null;
    } else if (type == Optional.class) {
      return shapeOf(argument(declared, 0));
    } else if (type == OptionalInt.class) {
      return shapeOf(int.class);
    } else if (type == OptionalLong.class) {
      return shapeOf(long.class);
    } else if (type == OptionalDouble.class) {
      return shapeOf(double.class);
    } else if (ScalarShape.supports(type)) {
      return new ScalarShape(this, type);
    } else if (type.isRecord()) {
      var struct = new StructShape(this);
      struct.declare(type);
      return struct;
    } else if (type.isArray()) {
      return new ListShape(this, child("element", type.getComponentType()));
    } else if (Collection.class.isAssignableFrom(type)) {
      return new ListShape(this, child("element", argument(declared, 0)));
    } else if (Map.class.isAssignableFrom(type)) {
      return mapShape(argument(declared, 0), argument(declared, 1));
    }
    return null;
  }

  /** Values of no declared type may differ from key to key, as only a struct's can. */
  private Shape mapShape(Type keyType, Type valueType) {
    Slot values = child("value", valueType);
    return values.shape == null
        ? new StructShape(this)
        : new MapShape(this, child("key", keyType), values);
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

  /** Its message continues a sentence that names the row. */
  static final class BadValueException extends TealrunException {
    private BadValueException(String message) {
      super(message);
    }
  }
}
