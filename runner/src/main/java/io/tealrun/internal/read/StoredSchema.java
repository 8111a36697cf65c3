package io.tealrun.internal.read;

import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.delta.TableDefinition.Mapping;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out how a file stores a table's columns. The answer is the table's schema over again, with
 * each field under its name in the file, and with {@code TIMESTAMP_NTZ} for each instant that
 * DuckDB would otherwise take for a wall clock in the session's zone, and {@link #VARIANT_BYTES}
 * for each variant that it would not recognise.
 */
final class StoredSchema {
  /** A variant from a writer that predates Parquet's own type for it. */
  static final Struct VARIANT_BYTES =
      new Struct(
          List.of(Field.of("value", Primitive.BINARY), Field.of("metadata", Primitive.BINARY)));

  private StoredSchema() {}

  /**
   * Whether only the footers can tell. DuckDB does match by id, but cannot then look inside lists
   * and maps, whose parts have none.
   */
  static boolean variesByFile(Struct columns, Mapping mapping) {
    return mapping == Mapping.ID
        || leaves(columns)
            .anyMatch(type -> type == Primitive.TIMESTAMP || type == Primitive.VARIANT);
  }

  /** Every type in this one that has no parts. */
  static Stream<DeltaType> leaves(DeltaType type) {
    if (type instanceof Struct struct) {
      return struct.fields().stream().flatMap(field -> leaves(field.type()));
    } else if (type instanceof ArrayOf array) {
      return leaves(array.element());
    } else if (type instanceof MapOf map) {
      return Stream.concat(leaves(map.key()), leaves(map.value()));
    }
    return Stream.of(type);
  }

  /** The stored schema where it does not vary. */
  static Struct byPhysicalName(Struct columns) {
    return (Struct) physical(columns);
  }

  static Struct inFile(Struct columns, Mapping mapping, ParquetNode file) {
    return new Struct(columns.fields().stream().map(field -> field(field, mapping, file)).toList());
  }

  private static Field field(Field field, Mapping mapping, ParquetNode parent) {
    Optional<ParquetNode> namesake =
        parent.children().stream()
            .filter(child -> child.name().equalsIgnoreCase(field.physicalName()))
            .findFirst();
    Optional<ParquetNode> stored =
        mapping == Mapping.ID
            ? parent.children().stream().filter(child -> child.id().equals(field.id())).findFirst()
            : namesake;
    if (stored.isPresent()) {
      return Field.of(stored.get().name(), type(field.type(), mapping, stored.get()));
    }
    // The field reads as NULL, so its name must match nothing in the file.
    String absent = mapping == Mapping.ID ? "absent " + field.id() : field.physicalName();
    return Field.of(absent, physical(field.type()));
  }

  private static DeltaType type(DeltaType type, Mapping mapping, ParquetNode node) {
    if (type instanceof Struct struct) {
      return inFile(struct, mapping, node);
    } else if (type instanceof ArrayOf array) {
      return new ArrayOf(type(array.element(), mapping, node.element()), array.containsNull());
    } else if (type instanceof MapOf map && node.entry().size() == 2) {
      return new MapOf(
          type(map.key(), mapping, node.entry().get(0)),
          type(map.value(), mapping, node.entry().get(1)),
          map.valueContainsNull());
    } else if (type == Primitive.VARIANT && !node.leafType().equals("VARIANT")) {
      if (node.children().size() != VARIANT_BYTES.fields().size()) {
        throw new TealrunException(
            "its variant "
                + node.name()
                + " is shredded in a file that does not mark it as a variant");
      }
      return VARIANT_BYTES;
    }
    return type == Primitive.TIMESTAMP && node.isWallClock() ? Primitive.TIMESTAMP_NTZ : type;
  }

  private static DeltaType physical(DeltaType type) {
    return type.mapFields(field -> Field.of(field.physicalName(), field.type()));
  }
}
