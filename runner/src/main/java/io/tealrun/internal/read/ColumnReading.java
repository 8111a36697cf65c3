package io.tealrun.internal.read;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The SQL that reads a value of the table's type from a file.
 *
 * @param stored the same type as {@link StoredSchema} gives it
 */
record ColumnReading(DeltaType declared, DeltaType stored) {
  /** An entry of {@code read_parquet}'s {@code schema}, which renames, widens and fills in NULL. */
  String schemaEntry(String storedName, String name) {
    return string(storedName)
        + ": {name: "
        + string(name)
        + ", type: "
        + string(scanned().sql())
        + ", default_value: NULL"
        + children().map(entries -> ", children: MAP {" + entries + "}").orElse("")
        + "}";
  }

  private Optional<String> children() {
    if (declared instanceof Struct struct && stored instanceof Struct file) {
      return Optional.of(
          indexes(struct)
              .mapToObj(
                  i ->
                      field(i)
                          .schemaEntry(file.fields().get(i).name(), struct.fields().get(i).name()))
              .collect(joining(", ")));
    } else if (stored.equals(StoredSchema.VARIANT_BYTES)) {
      return new ColumnReading(stored, stored).children();
    } else if (stored.allFields().findAny().isEmpty()) {
      return Optional.empty(); // With no struct inside, a cast does it all.
    } else if (declared instanceof ArrayOf) {
      return Optional.of(element().schemaEntry("list", "element"));
    }
    return Optional.of(
        key().schemaEntry("key", "key") + ", " + value().schemaEntry("value", "value"));
  }

  /** What the scan yields: the table's names with the file's kind of timestamps and variants. */
  private DeltaType scanned() {
    if (declared instanceof Struct struct) {
      return new Struct(
          indexes(struct)
              .mapToObj(i -> struct.fields().get(i).withType(field(i).scanned()))
              .toList());
    } else if (declared instanceof ArrayOf array) {
      return new ArrayOf(element().scanned(), array.containsNull());
    } else if (declared instanceof MapOf map) {
      return new MapOf(key().scanned(), value().scanned(), map.valueContainsNull());
    }
    return stored;
  }

  /** Turns a scanned value into the table's type, taking wall clocks as UTC. */
  String convert(String value) {
    if (scanned().equals(declared)) {
      return value;
    } else if (declared instanceof Struct struct) {
      String fields =
          indexes(struct)
              .mapToObj(
                  i -> {
                    String name = struct.fields().get(i).name();
                    return identifier(name)
                        + " := "
                        + field(i).convert("struct_extract(" + value + ", " + string(name) + ")");
                  })
              .collect(joining(", "));
      return "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(" + fields + ") END";
    } else if (declared instanceof ArrayOf) {
      return "list_transform(" + value + ", lambda item: " + element().convert("item") + ")";
    } else if (declared instanceof MapOf) {
      return String.format(
          "map_from_entries(list_transform(map_entries(%s), lambda item: {key: %s, value: %s}))",
          value, key().convert("item['key']"), value().convert("item['value']"));
    } else if (declared == Primitive.VARIANT) {
      return "variant_bytes_to_variant(" + value + "['metadata'] || " + value + "['value'])";
    }
    return "make_timestamptz(epoch_us(" + value + "))";
  }

  private static IntStream indexes(Struct struct) {
    return IntStream.range(0, struct.fields().size());
  }

  private ColumnReading field(int index) {
    return new ColumnReading(
        ((Struct) declared).fields().get(index).type(),
        ((Struct) stored).fields().get(index).type());
  }

  private ColumnReading element() {
    return new ColumnReading(((ArrayOf) declared).element(), ((ArrayOf) stored).element());
  }

  private ColumnReading key() {
    return new ColumnReading(((MapOf) declared).key(), ((MapOf) stored).key());
  }

  private ColumnReading value() {
    return new ColumnReading(((MapOf) declared).value(), ((MapOf) stored).value());
  }
}
