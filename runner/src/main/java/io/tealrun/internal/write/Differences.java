package io.tealrun.internal.write;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import java.util.List;
import java.util.function.Function;

/** The SQL that tells whether two versions of a row would be stored differently. */
final class Differences {
  private Differences() {}

  /** Each operator gives a column's value in one of the versions. */
  static String in(
      List<Field> columns, Function<Field, String> one, Function<Field, String> other) {
    return columns.isEmpty()
        ? "false"
        : columns.stream()
            .map(column -> between(column.type(), one.apply(column), other.apply(column)))
            .collect(joining(" OR ", "(", ")"));
  }

  /** SQL takes -0.0 for 0.0, and under a collation 'a' for 'A'. */
  private static String between(DeltaType type, String one, String other) {
    String distinct = "%1$s IS DISTINCT FROM %2$s";
    String sql = distinct;
    if (type == Primitive.STRING) {
      sql = "encode(%1$s) IS DISTINCT FROM encode(%2$s)";
    } else if (type == Primitive.FLOAT || type == Primitive.DOUBLE) {
      sql += " OR signbit(%1$s) IS DISTINCT FROM signbit(%2$s)";
    } else if (type == Primitive.VARIANT) {
      sql =
          "(%1$s IS NULL) IS DISTINCT FROM (%2$s IS NULL) OR encode(variant_to_parquet_variant(%1$s)::VARCHAR) IS DISTINCT FROM encode(variant_to_parquet_variant(%2$s)::VARCHAR)";
    } else if (type.leaves().anyMatch(Primitive.VARIANT::equals)) {
      sql = "%1$s IS NOT NULL OR %2$s IS NOT NULL";
    } else if (type.isNested()) {
      sql += " OR encode(%1$s::VARCHAR) IS DISTINCT FROM encode(%2$s::VARCHAR)";
    }
    return sql.formatted(one, other);
  }
}
