package io.tealrun.internal.scan;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.ArrayList;
import java.util.List;

/** Writes the SQL that reads a value of the table's type from a file. */
final class ColumnSql {
  private final Session session;

  ColumnSql(Session session) {
    this.session = session;
  }

  /** An entry of {@code read_parquet}'s {@code schema}, which renames, widens and fills in NULL. */
  static String schemaEntry(StoredValue stored, String name) {
    // With no struct inside, a cast does it all.
    boolean cast =
        stored.parts().isEmpty()
            || stored.isOddMap()
            || stored.type().allFields().findAny().isEmpty();
    String children =
        cast
            ? ""
            : stored.parts().stream()
                .map(part -> schemaEntry(part, part.name()))
                .collect(joining(", ", ", children: MAP {", "}"));
    return String.format(
        "%s: {name: %s, type: %s, default_value: NULL%s}",
        string(stored.storedName()), string(name), string(stored.type().sql()), children);
  }

  /** Turns what the scan yields into the table's {@linkplain DeltaType#declared declared} type. */
  String convert(String value, StoredValue stored, DeltaType type) {
    List<StoredValue> parts = stored.parts();
    if (isReady(stored, type)) {
      return value;
    } else if (type instanceof Struct struct) {
      List<String> fields = new ArrayList<>();
      for (Field field : struct.fields()) {
        String part = value + "[" + string(field.name()) + "]";
        fields.add(
            identifier(field.name())
                + " := "
                + convert(part, parts.get(fields.size()), field.type()));
      }
      return String.format(
          "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END", value, String.join(", ", fields));
    } else if (type instanceof ArrayOf array) {
      return String.format(
          "list_transform(%s, lambda item: %s)",
          value, convert("item", parts.get(0), array.element()));
    } else if (type instanceof MapOf map) {
      return String.format(
          "map_from_entries(list_transform(map_entries(%s), lambda item: {key: %s, value: %s}))",
          value,
          convert("item['key']", parts.get(0), map.key()),
          convert("item['value']", parts.get(1), map.value()));
    } else if (type == Primitive.VARIANT) {
      return "variant_bytes_to_variant(" + value + "['metadata'] || " + value + "['value'])";
    } else if (type instanceof BoundedString bounded) {
      return bounded.padSql(convert(value, stored, Primitive.STRING));
    } else if (type == Primitive.STRING) {
      return "decode(" + value + ")";
    } else if (type == Primitive.BINARY) {
      return "encode(" + value + ")";
    } else if (stored.type() == Primitive.DATE) {
      return HybridCalendar.rebaseDate(value) + "::" + type.sql();
    }
    String micros = "epoch_us(" + value + ")";
    return (type == Primitive.TIMESTAMP ? "make_timestamptz(" : "make_timestamp(")
        + stored
            .calendar()
            .map(calendar -> calendar.rebaseMicros(micros, sessionZone()))
            .orElse(micros)
        + ")";
  }

  private static boolean isReady(StoredValue stored, DeltaType type) {
    boolean padded =
        (type instanceof BoundedString || !stored.parts().isEmpty())
            && type.leaves()
                .anyMatch(leaf -> leaf instanceof BoundedString bounded && bounded.padded());
    return !padded && !isRebased(stored) && stored.type().sql().equals(type.sql());
  }

  static boolean isRebased(StoredValue stored) {
    return stored.calendar().isPresent() || stored.parts().stream().anyMatch(ColumnSql::isRebased);
  }

  private String sessionZone() {
    return session.setting("current_setting('TimeZone')");
  }
}
