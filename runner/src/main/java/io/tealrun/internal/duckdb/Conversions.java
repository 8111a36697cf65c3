package io.tealrun.internal.duckdb;

import io.tealrun.TealrunException;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts the values of {@link Rows} to the types that a caller asks for, losing nothing. */
final class Conversions {
  /** Converts the values of one column, for one thread. */
  interface Conversion {
    @Nullable Object apply(@Nullable Object value);
  }

  private Conversions() {}

  static Conversion to(Type target, String column) {
    Class<?> type = erasure(target);
    if (type == Optional.class) {
      Conversion content = to(argument(target, 0), column);
      return value -> Optional.ofNullable(content.apply(value));
    }
    Conversion present = ofPresent(target, column);
    return value -> {
      if (value == null) {
        if (type.isPrimitive()) {
          throw new TealrunException(
              "Column %s holds NULL, which %s cannot. Use %s, or coalesce in the query."
                  .formatted(column, type, boxed(type).getSimpleName()));
        }
        return null;
      }
      Object converted = present.apply(value);
      if (converted == null) {
        String what =
            value instanceof Number || type.isEnum() ? value.toString() : "a " + kind(value);
        throw new TealrunException(
            "Column %s holds %s, which does not convert exactly to %s. Ask for another type, or cast it in the query."
                .formatted(column, what, type.getSimpleName()));
      }
      return converted;
    };
  }

  @SuppressWarnings("unchecked") // int.class and Integer.class are both a Class<Integer>.
  static <T> Class<T> boxed(Class<T> type) {
    return (Class<T>) MethodType.methodType(type).wrap().returnType();
  }

  /** A conversion that answers null for a value that does not convert. */
  private static Conversion ofPresent(Type target, String column) {
    Class<?> type = boxed(erasure(target));
    if (type == List.class) {
      Conversion element = to(argument(target, 0), column + "[]");
      return value ->
          value instanceof List<?> list ? list.stream().map(element::apply).toList() : null;
    }
    if (type == Map.class) {
      Conversion keys = to(argument(target, 0), column + ".key");
      Conversion values = to(argument(target, 1), column + ".value");
      return value -> value instanceof Map<?, ?> map ? map(map, keys, values) : null;
    }
    if (type.isRecord()) {
      Map<List<String>, RecordBinding> bindings = new HashMap<>();
      return value -> {
        if (!(value instanceof Map<?, ?> struct)) {
          return null;
        }
        List<String> fields = struct.keySet().stream().map(String::valueOf).toList();
        return bindings
            .computeIfAbsent(fields, names -> new RecordBinding(type, names, column + "."))
            .create(new ArrayList<>(struct.values())::get);
      };
    }
    return value -> type.isInstance(value) ? value : scalar(value, type);
  }

  private static @Nullable Map<?, ?> map(Map<?, ?> map, Conversion keys, Conversion values) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    map.forEach((key, value) -> converted.put(keys.apply(key), values.apply(value)));
    return converted.size() == map.size() ? Collections.unmodifiableMap(converted) : null;
  }

  private static @Nullable Object scalar(@Nullable Object value, Class<?> type) {
    if (value instanceof Number number) {
      return ExactNumbers.convert(number, type);
    }
    if (value instanceof OffsetDateTime time) {
      return timestamp(time, type);
    }
    if (value instanceof String text) {
      return type.isEnum() ? constant(text, type) : type == UUID.class ? uuid(text) : null;
    }
    return value instanceof UUID && type == String.class ? value.toString() : null;
  }

  private static @Nullable Object timestamp(OffsetDateTime time, Class<?> type) {
    if (type == Instant.class) {
      return time.toInstant();
    }
    if (type == ZonedDateTime.class) {
      return time.toZonedDateTime();
    }
    // A wall clock is stored as an instant in the session's zone, so this gives it back.
    return type == LocalDateTime.class ? time.toLocalDateTime() : null;
  }

  private static @Nullable Object constant(String name, Class<?> type) {
    List<Object> similar = new ArrayList<>();
    for (Object constant : type.getEnumConstants()) {
      String candidate = ((Enum<?>) constant).name();
      if (candidate.equals(name)) {
        return constant;
      }
      if (candidate.equalsIgnoreCase(name)) {
        similar.add(constant);
      }
    }
    return similar.size() == 1 ? similar.get(0) : null;
  }

  private static @Nullable UUID uuid(String text) {
    try {
      UUID uuid = UUID.fromString(text);
      return uuid.toString().equalsIgnoreCase(text) ? uuid : null;
    } catch (IllegalArgumentException notAUuid) {
      return null;
    }
  }

  private static String kind(Object value) {
    if (value instanceof List) {
      return "List";
    }
    return value instanceof Map ? "Map" : value.getClass().getSimpleName();
  }

  private static Class<?> erasure(Type type) {
    if (type instanceof ParameterizedType generic) {
      return erasure(generic.getRawType());
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  private static Type argument(Type type, int index) {
    Type argument =
        type instanceof ParameterizedType generic
            ? generic.getActualTypeArguments()[index]
            : Object.class;
    return argument instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : argument;
  }
}
