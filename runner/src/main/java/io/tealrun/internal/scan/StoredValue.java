package io.tealrun.internal.scan;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition.Mapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How a file stores a column, or a part of one.
 *
 * @param storedName what DuckDB finds it by; a name that the file lacks reads as NULL
 * @param name what it is called in {@code type} of its parent
 * @param type what to ask DuckDB for, which {@link ColumnSql} turns into the table's type
 * @param parts a struct's fields, a list's element, or a map's key and value
 * @param calendar the calendar of a date or timestamp, if that is not today's
 */
record StoredValue(
    String storedName,
    String name,
    DeltaType type,
    List<StoredValue> parts,
    Optional<HybridCalendar> calendar) {
  StoredValue(String storedName, String name, DeltaType type, List<StoredValue> parts) {
    this(storedName, name, type, parts, Optional.empty());
  }

  /**
   * DuckDB can cast a map whose parts have other names than Parquet's, but not rename inside it.
   */
  boolean isOddMap() {
    return type instanceof MapOf
        && parts.stream().anyMatch(part -> !part.storedName.equals(part.name));
  }

  /** A field that a cast reads rightly, if the file has it at all. */
  static StoredValue plain(Field field) {
    return new StoredValue(field.physicalName(), field.name(), field.type(), List.of());
  }

  /** The fields of a struct, or the columns of a table, as they are in {@code parent}. */
  static List<StoredValue> fields(Struct struct, Mapping mapping, ParquetNode parent) {
    Function<Field, Optional<ParquetNode>> find = finder(mapping, parent);
    return struct.fields().stream()
        .map(
            field ->
                find.apply(field)
                    .map(node -> of(node.name(), field.name(), field.type(), mapping, node))
                    .orElseGet(() -> absent(field, mapping)))
        .toList();
  }

  /** Looks fields up among a node's children, of which there may be thousands. */
  private static Function<Field, Optional<ParquetNode>> finder(
      Mapping mapping, ParquetNode parent) {
    Map<OptionalInt, ParquetNode> byId = new HashMap<>();
    Map<String, ParquetNode> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (ParquetNode child : parent.children()) {
      byId.putIfAbsent(child.id(), child);
      byName.putIfAbsent(child.name(), child);
    }
    return field ->
        Optional.ofNullable(
            goesById(field, mapping) ? byId.get(field.id()) : byName.get(field.physicalName()));
  }

  /** A hidden column, such as that of row ids, has no id. */
  private static boolean goesById(Field field, Mapping mapping) {
    return mapping == Mapping.ID && field.id().isPresent();
  }

  /** Under mapping by id, the file may use the field's physical name for another field. */
  private static StoredValue absent(Field field, Mapping mapping) {
    return goesById(field, mapping)
        ? new StoredValue(
            "absent " + field.id().orElseThrow(), field.name(), field.type(), List.of())
        : plain(field);
  }

  private static StoredValue of(
      String storedName, String name, DeltaType type, Mapping mapping, ParquetNode node) {
    if (type instanceof Struct struct) {
      List<StoredValue> fields = new ArrayList<>(fields(struct, mapping, node));
      if (struct.fields().stream().map(finder(mapping, node)).allMatch(Optional::isEmpty)) {
        anyField(node).ifPresent(fields::add);
      }
      return struct(storedName, name, fields);
    } else if (type instanceof ArrayOf array) {
      // DuckDB finds an element by the name of the level that repeats.
      ParquetNode item = node.element();
      if (item.repeated() && item.children().size() == 1 && array.element() instanceof Struct) {
        throw new TealrunException(
            "its list "
                + node.name()
                + " stores structs of one field in two levels, which DuckDB misreads");
      }
      StoredValue element =
          of(node.repeatedLevel().name(), "element", array.element(), mapping, item);
      return new StoredValue(
          storedName, name, new ArrayOf(element.type, array.containsNull()), List.of(element));
    } else if (type instanceof MapOf map && node.entry().size() == 2) {
      ParquetNode keyNode = node.entry().get(0);
      ParquetNode valueNode = node.entry().get(1);
      StoredValue key = of(keyNode.name(), "key", map.key(), mapping, keyNode);
      StoredValue value = of(valueNode.name(), "value", map.value(), mapping, valueNode);
      var mapType = new MapOf(key.type, value.type, map.valueContainsNull());
      var stored = new StoredValue(storedName, name, mapType, List.of(key, value));
      if (mapping != Mapping.NONE && stored.isOddMap() && map.allFields().findAny().isPresent()) {
        throw new TealrunException(
            "its map " + name + " holds mapped fields in parts not called key and value");
      }
      return stored;
    } else if (type == Primitive.VARIANT && !node.leafType().equals("VARIANT")) {
      return struct(storedName, name, variantBytes(node));
    } else if (type == Primitive.TIMESTAMP_NTZ
        && node.leafType().equals("DATE")
        && node.calendar().isPresent()) {
      // The column was widened after the file was written.
      return new StoredValue(storedName, name, Primitive.DATE, List.of(), node.calendar());
    }
    if (wouldRound(node, type)) {
      throw new TealrunException(
          "a data file stores %s as %s, which the table's %s cannot hold. Restore a version whose columns fit its files, or overwrite the table"
              .formatted(name, node.leafType(), type.sql()));
    }
    return new StoredValue(
        storedName,
        name,
        typeToRead(node, type),
        List.of(),
        type == Primitive.DATE || type == Primitive.TIMESTAMP ? node.calendar() : Optional.empty());
  }

  /**
   * Writers mark the same bytes in different ways, and the table's type decides what they mean.
   * DuckDB's cast would move a timestamp by the session's zone, and escape the bytes of text.
   */
  private static DeltaType typeToRead(ParquetNode leaf, DeltaType type) {
    if (type == Primitive.TIMESTAMP && leaf.isWallClock()) {
      return Primitive.TIMESTAMP_NTZ;
    } else if (type == Primitive.TIMESTAMP_NTZ && leaf.isInstant()) {
      return Primitive.TIMESTAMP;
    } else if (type == Primitive.STRING && leaf.leafType().equals("BLOB")) {
      return Primitive.BINARY;
    } else if (type == Primitive.BINARY && leaf.leafType().equals("VARCHAR")) {
      return Primitive.STRING;
    }
    return type;
  }

  /** A writer may have changed the table's schema and kept files that do not fit it. */
  private static boolean wouldRound(ParquetNode leaf, DeltaType type) {
    if (type instanceof DeltaType.Decimal decimal) {
      return leaf.decimalPlaces() > decimal.scale();
    } else if (ColumnRange.isInteger(type.sql())) {
      return leaf.decimalPlaces() > 0;
    }
    return (type == Primitive.FLOAT && leaf.leafType().equals("DOUBLE"))
        || (type == Primitive.DATE && (leaf.isWallClock() || leaf.isInstant()));
  }

  /** DuckDB can tell that a struct is NULL only by reading some field of it, even a dropped one. */
  private static Optional<StoredValue> anyField(ParquetNode struct) {
    return struct.children().stream()
        .filter(child -> child.children().isEmpty() && !child.repeated())
        .findFirst()
        .map(leaf -> new StoredValue(leaf.name(), "dropped field", Primitive.STRING, List.of()));
  }

  /** A variant from a writer that predates Parquet's own type for it. */
  private static List<StoredValue> variantBytes(ParquetNode node) {
    if (node.children().size() != 2) {
      throw new TealrunException(
          "its variant "
              + node.name()
              + " is shredded in a file that does not mark it as a variant");
    }
    return Stream.of("value", "metadata")
        .map(part -> plain(Field.of(part, Primitive.BINARY)))
        .toList();
  }

  private static StoredValue struct(String storedName, String name, List<StoredValue> fields) {
    var type = new Struct(fields.stream().map(field -> Field.of(field.name, field.type)).toList());
    return new StoredValue(storedName, name, type, fields);
  }
}
