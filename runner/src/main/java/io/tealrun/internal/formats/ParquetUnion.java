package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.identifier;
import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.duckdb.DuckType.ListOf;
import io.tealrun.internal.duckdb.DuckType.MapOf;
import io.tealrun.internal.duckdb.DuckType.Member;
import io.tealrun.internal.duckdb.DuckType.Scalar;
import io.tealrun.internal.duckdb.DuckType.Struct;
import io.tealrun.internal.sql.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Checks, at every depth, that the types in which DuckDB unites Parquet files hold each file's
 * values. The types alone mostly tell; otherwise the values of that one column are read.
 */
final class ParquetUnion {

  /**
   * A column, or a part of one, in one group of files.
   *
   * @param anyValue given a test of one value, the test of whether a row has such a value here
   */
  private record Part(
      ParquetGroup group, DuckType type, Function<UnaryOperator<String>, String> anyValue) {

    Part field(Member field) {
      String name = string(field.name());
      return new Part(
          group,
          field.type(),
          test ->
              anyValue.apply(value -> test.apply("struct_extract(" + value + ", " + name + ")")));
    }

    /** {@code toList} is the function that lists the items, or nothing if this is a list. */
    Part items(DuckType itemType, String toList) {
      String any = "list_bool_or(list_transform(%s(%s), lambda item: %s))";
      return new Part(
          group,
          itemType,
          test -> anyValue.apply(value -> any.formatted(toList, value, test.apply("item"))));
    }
  }

  private final ParquetReader reader;
  private final boolean askedFor;
  private final Map<String, List<Part>> columns = new HashMap<>();

  /** {@code askedFor} is whether the user stated union_by_name. */
  ParquetUnion(ParquetReader reader, List<ParquetGroup> groups, boolean askedFor) {
    this.askedFor = askedFor;
    this.reader = reader;
    for (ParquetGroup group : groups) {
      for (Column column : group.columns()) {
        String name = identifier(column.name());
        columns
            .computeIfAbsent(Names.fold(column.name()), unused -> new ArrayList<>())
            .add(new Part(group, DuckType.parse(column.type()), test -> test.apply(name)));
      }
    }
  }

  /** DuckDB's columns, widened where that saves a value. Fails where nothing would. */
  List<Column> exactTypes(List<Column> united, Predicate<String> isUsed) {
    List<Column> exact = new ArrayList<>();
    for (Column column : united) {
      DuckType type = DuckType.parse(column.type());
      List<Part> parts = columns.getOrDefault(Names.fold(column.name()), List.of());
      DuckType wanted = isUsed.test(column.name()) ? exact(column.name(), type, parts) : type;
      exact.add(wanted.equals(type) ? column : new Column(column.name(), sql(wanted)));
    }
    return exact;
  }

  private DuckType exact(String path, DuckType united, List<Part> parts) {
    if (parts.stream().allMatch(part -> part.type().equals(united))) {
      return united;
    } else if (united instanceof Scalar scalar) {
      return exactScalar(path, scalar, parts);
    }
    List<Part> alike = new ArrayList<>();
    for (Part part : parts) {
      if (part.type().getClass() == united.getClass()) {
        alike.add(part);
      } else {
        refuseIfAny(ParquetCasts.ANY_VALUE, part, path, united, parts);
      }
    }
    if (united instanceof ListOf list) {
      List<Part> items = each(alike, part -> part.items(((ListOf) part.type()).element(), ""));
      return new ListOf(exact(path + "[]", list.element(), items));
    } else if (united instanceof MapOf map) {
      List<Part> keys = each(alike, part -> part.items(((MapOf) part.type()).key(), "map_keys"));
      List<Part> values =
          each(alike, part -> part.items(((MapOf) part.type()).value(), "map_values"));
      return new MapOf(
          exact(path + ".key", map.key(), keys), exact(path + ".value", map.value(), values));
    }
    return exactStruct(path, (Struct) united, alike);
  }

  private Struct exactStruct(String path, Struct united, List<Part> parts) {
    Map<String, List<Part>> fields = new HashMap<>();
    for (Part part : parts) {
      for (Member field : ((Struct) part.type()).members()) {
        fields
            .computeIfAbsent(Names.fold(field.name()), unused -> new ArrayList<>())
            .add(part.field(field));
      }
    }
    List<Member> members = new ArrayList<>();
    for (Member field : united.members()) {
      List<Part> stored = fields.getOrDefault(Names.fold(field.name()), List.of());
      members.add(new Member(field.name(), exact(path + "." + field.name(), field.type(), stored)));
    }
    return new Struct(members);
  }

  private Scalar exactScalar(String path, Scalar united, List<Part> parts) {
    Scalar wanted = ParquetCasts.widened(united, each(parts, Part::type));
    for (Part part : parts) {
      ParquetCasts.changedValues(part.type(), wanted, askedFor)
          .ifPresent(test -> refuseIfAny(test, part, path, united, parts));
    }
    return wanted;
  }

  private void refuseIfAny(
      UnaryOperator<String> test, Part part, String path, DuckType united, List<Part> parts) {
    Optional<InputFile> file = reader.fileWhere(part.group().files(), part.anyValue().apply(test));
    if (file.isEmpty()) {
      return;
    }
    Part other =
        parts.stream()
            .filter(candidate -> !candidate.type().equals(part.type()))
            .min(Comparator.comparing(candidate -> !candidate.type().equals(united)))
            .orElse(part);
    throw conflict(path, file.get(), sql(part.type()), other);
  }

  private static QueryException conflict(String path, InputFile file, String type, Part other) {
    String otherType = sql(other.type());
    String remedy =
        List.of(type, otherType).containsAll(List.of("BLOB", "VARCHAR"))
            ? "If the bytes are text, add binary_as_string = true."
            : "State the type of each column to read with read_parquet's option schema, as in schema = MAP {'c': {name: 'c', type: 'VARCHAR', default_value: NULL}}; or take the first file's columns and types, which may change values, with union_by_name = false.";
    return file.error(
        "Column %s is %s here but %s in %s, and no type holds the values of both as they are. %s"
            .formatted(path, type, otherType, other.group().first().name(), remedy));
  }

  private static <T> List<T> each(List<Part> parts, Function<Part, T> function) {
    return parts.stream().map(function).toList();
  }

  private static String sql(DuckType type) {
    if (type instanceof ListOf list) {
      return sql(list.element()) + "[]";
    } else if (type instanceof MapOf map) {
      return "MAP(" + sql(map.key()) + ", " + sql(map.value()) + ")";
    } else if (type instanceof Struct struct) {
      return struct.members().stream()
          .map(field -> identifier(field.name()) + " " + sql(field.type()))
          .collect(Collectors.joining(", ", "STRUCT(", ")"));
    }
    return ((Scalar) type).sql();
  }
}
