package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import java.util.Set;

/**
 * The SQL that turns a value into a key to group by, and back. Keys are equal only for values that
 * are the same, whereas SQL takes -0.0 for 0.0, and under a collation 'a' for 'A'. Every NaN is the
 * same.
 */
public final class ExactKey {
  private static final Set<DeltaType> COMPARED_LOOSELY =
      Set.of(Primitive.STRING, Primitive.FLOAT, Primitive.DOUBLE, Primitive.VARIANT);

  private ExactKey() {}

  public static String of(String value, DeltaType type) {
    return convert(value, type, /* toKey= */ true);
  }

  static String value(String key, DeltaType type) {
    return convert(key, type, /* toKey= */ false);
  }

  private static String convert(String sql, DeltaType type, boolean toKey) {
    if (type.leaves().noneMatch(COMPARED_LOOSELY::contains)) {
      return sql;
    } else if (type instanceof DeltaType.ArrayOf array) {
      return "list_transform(%s, lambda item: %s)"
          .formatted(sql, convert("item", array.element(), toKey));
    } else if (type instanceof DeltaType.MapOf) {
      var entries =
          new DeltaType.ArrayOf(new DeltaType.Struct(type.parts()), /* containsNull= */ false);
      return toKey
          ? of("map_entries(" + sql + ")", entries)
          : "map_from_entries(" + value(sql, entries) + ")";
    } else if (type instanceof DeltaType.Struct) {
      return type.parts().stream()
          .map(
              part ->
                  string(part.name())
                      + ": "
                      + convert(sql + "[" + string(part.name()) + "]", part.type(), toKey))
          .collect(joining(", ", "CASE WHEN " + sql + " IS NOT NULL THEN {", "} END"));
    }
    return toKey ? leafKey(sql, type) : leafValue(sql, type);
  }

  private static String leafKey(String value, DeltaType type) {
    if (type == Primitive.STRING) {
      return "encode(" + value + ")";
    } else if (type == Primitive.VARIANT) {
      return "CASE WHEN %1$s IS NOT NULL THEN %2$s['metadata'] || %2$s['value'] END"
          .formatted(
              value,
              "(variant_to_parquet_variant(" + value + ")::STRUCT(metadata BLOB, value BLOB))");
    }
    return "{number: %1$s, minus_zero: %1$s = 0 AND signbit(%1$s)}".formatted(value);
  }

  private static String leafValue(String key, DeltaType type) {
    if (type == Primitive.STRING) {
      return "decode(" + key + ")";
    } else if (type == Primitive.VARIANT) {
      return "variant_bytes_to_variant(" + key + ")";
    }
    return "CASE WHEN %1$s['minus_zero'] THEN '-0.0'::%2$s ELSE %1$s['number'] END"
        .formatted(key, type.sql());
  }
}
