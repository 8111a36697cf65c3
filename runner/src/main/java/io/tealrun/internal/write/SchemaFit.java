package io.tealrun.internal.write;

import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.ArrayOf;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.MapOf;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out a table's schema from the columns of a query. */
record SchemaFit(WriteOptions options) {
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

  /**
   * The query's own schema. A column that the table has already keeps its comment, its mapping and
   * its NOT NULL, and lends its type where the query's leaves room for doubt.
   */
  Struct replacing(DuckType.Struct source, Struct old) {
    return struct(source, old, "");
  }

  /**
   * The table's schema, followed at each depth by the fields that only the query has. A void column
   * takes the query's type.
   */
  Struct merging(DuckType.Struct source, Struct old) {
    return mergedStruct(source, old, "");
  }

  private Struct mergedStruct(DuckType.Struct source, Struct old, String prefix) {
    List<Field> fields = new ArrayList<>(old.fields());
    for (DuckType.Member member : source.members()) {
      String column = prefix + member.name();
      Field field = old.field(member.name()).orElse(null);
      if (field == null) {
        fields.add(Field.of(member.name(), type(member.type(), null, column)));
      } else {
        fields.set(
            fields.indexOf(field), field.evolvedTo(merged(member.type(), field.type(), column)));
      }
    }
    return new Struct(fields);
  }

  private DeltaType merged(DuckType source, DeltaType old, String column) {
    if (source instanceof DuckType.Struct struct && old instanceof Struct before) {
      return mergedStruct(struct, before, column + ".");
    } else if (source instanceof DuckType.ListOf list && old instanceof ArrayOf before) {
      return new ArrayOf(merged(list.element(), before.element(), column), before.containsNull());
    } else if (source instanceof DuckType.MapOf map && old instanceof MapOf before) {
      return new MapOf(
          merged(map.key(), before.key(), column),
          merged(map.value(), before.value(), column),
          before.valueContainsNull());
    }
    return old == Primitive.VOID ? type(source, old, column) : old;
  }

  private Struct struct(DuckType.Struct source, Struct old, String prefix) {
    List<Field> fields = new ArrayList<>();
    for (DuckType.Member member : source.members()) {
      Optional<Field> before = old.field(member.name());
      DeltaType type =
          type(member.type(), before.map(Field::type).orElse(null), prefix + member.name());
      fields.add(
          before
              .filter(field -> field.type().equals(type))
              .map(field -> field.withName(member.name()))
              .orElseGet(() -> Field.of(member.name(), type)));
    }
    return new Struct(fields);
  }

  private DeltaType type(DuckType source, @Nullable DeltaType old, String column) {
    if (source instanceof DuckType.Struct struct) {
      return struct(
          struct, old instanceof Struct before ? before : new Struct(List.of()), column + ".");
    } else if (source instanceof DuckType.ListOf list) {
      return new ArrayOf(
          type(list.element(), old instanceof ArrayOf before ? before.element() : null, column),
          true);
    } else if (source instanceof DuckType.MapOf map) {
      MapOf before = old instanceof MapOf oldMap ? oldMap : null;
      return new MapOf(
          type(map.key(), before == null ? null : before.key(), column),
          type(map.value(), before == null ? null : before.value(), column),
          true);
    }
    var scalar = (DuckType.Scalar) source;
    if (scalar.name().equals("NULL") && old != null) {
      return old;
    }
    DeltaType natural =
        scalar.name().equals("VARIANT") ? Primitive.VARIANT : natural(scalar, column);
    if (natural == Primitive.TIMESTAMP_NTZ
        && old != Primitive.TIMESTAMP_NTZ
        && !options.timestampNtz()) {
      return Primitive.TIMESTAMP;
    }
    return natural;
  }

  /** The Delta type that holds every value of a DuckDB type. */
  static DeltaType natural(DuckType.Scalar type, String column) {
    Matcher decimal = DECIMAL.matcher(type.sql());
    if (decimal.matches()) {
      return new Decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return switch (type.name()) {
      case "BOOLEAN" -> Primitive.BOOLEAN;
      case "TINYINT" -> Primitive.BYTE;
      case "SMALLINT", "UTINYINT" -> Primitive.SHORT;
      case "INTEGER", "USMALLINT" -> Primitive.INTEGER;
      case "BIGINT", "UINTEGER" -> Primitive.LONG;
      case "UBIGINT" -> new Decimal(20, 0);
      case "HUGEINT", "UHUGEINT" -> new Decimal(38, 0);
      case "FLOAT" -> Primitive.FLOAT;
      case "DOUBLE" -> Primitive.DOUBLE;
      case "VARCHAR", "UUID", "ENUM", "JSON" -> Primitive.STRING;
      case "BLOB" -> Primitive.BINARY;
      case "DATE" -> Primitive.DATE;
      case "TIMESTAMPTZ", "TIMESTAMPTZ_NS" -> Primitive.TIMESTAMP;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> Primitive.TIMESTAMP_NTZ;
      case "NULL" ->
          throw new TealrunException(
              "Column "
                  + column
                  + " is only ever NULL, so it has no type. Give it one, as in NULL::VARCHAR.");
      case "VARIANT" ->
          throw new TealrunException(
              "Column "
                  + column
                  + " is a VARIANT in the query, and not in the table. Cast it to the table's type.");
      case "TUPLE" ->
          throw new TealrunException(
              "Column "
                  + column
                  + " is a row whose fields have no names. Write it as {'a': …, 'b': …}.");
      default ->
          throw new TealrunException(
              "Column "
                  + column
                  + " has type "
                  + type.sql()
                  + ", which tealrun cannot store in Delta. Cast it, as in CAST("
                  + column
                  + " AS VARCHAR).");
    };
  }
}
