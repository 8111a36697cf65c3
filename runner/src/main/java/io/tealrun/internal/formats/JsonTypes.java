package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.formats.JsonShape.Field;
import io.tealrun.internal.formats.JsonShape.Kind;
import io.tealrun.internal.formats.JsonType.ListOf;
import io.tealrun.internal.formats.JsonType.MapOf;
import io.tealrun.internal.formats.JsonType.Member;
import io.tealrun.internal.formats.JsonType.Plain;
import io.tealrun.internal.formats.JsonType.Struct;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the types that hold every value of JSON records, or checks those that an option states,
 * at any depth. Where nothing would be lost by them, they are the types that DuckDB detects.
 */
final class JsonTypes {
  private final JsonOptions options;
  private final JsonScalars scalars;
  private final JsonMaps maps;

  private final TargetTypes targets;

  private final List<FileColumn> found = new ArrayList<>();

  JsonTypes(FileRead read, JsonOptions options, JsonShape records) {
    this.options = options;
    this.scalars = new JsonScalars(read, options, records);
    this.maps = new JsonMaps(options);
    this.targets = read.targetTypes();
  }

  /** The columns, and the fields inside them, that have been given a type and that a file has. */
  List<FileColumn> found() {
    return found;
  }

  /**
   * @param path what errors call the place
   * @param target the type of the place that the values may go to in a table
   */
  JsonType infer(String path, JsonShape shape, @Nullable DuckType target, int depth) {
    DuckType wanted = targets.replaced() ? null : target;
    String wantedScalar = wanted instanceof DuckType.Scalar scalar ? scalar.sql() : "";
    if (depth >= options.maximumDepth) {
      return JsonScalars.json(shape, wantedScalar);
    } else if (shape.firsts.isEmpty()) {
      return target != null
          ? stated(path, shape, target)
          : new Plain(shape.count == 0 ? "JSON" : "\"NULL\"");
    } else if (shape.hasOnly(Kind.ARRAY)) {
      DuckType element = target instanceof DuckType.ListOf list ? list.element() : null;
      return new ListOf(infer(path, shape.elements(), element, depth + 1));
    } else if (!shape.hasOnly(Kind.OBJECT)) {
      return scalars.infer(path, shape, targets.binding(path, wantedScalar));
    } else if (shape.fields.isEmpty() && target instanceof DuckType.Struct) {
      return stated(path, shape, target);
    } else if (shape.fields.isEmpty() && options.mapThreshold == JsonOptions.UNLIMITED) {
      return new Plain("JSON");
    } else if (isStruct(shape, wanted)) {
      return struct(path + ".", shape, target, depth);
    }
    checkKeys(shape);
    DuckType value = target instanceof DuckType.MapOf map ? map.value() : null;
    return new MapOf(ColumnTypes.TEXT, infer(path, shape.allValues(), value, depth + 1));
  }

  boolean isStruct(JsonShape objects, @Nullable DuckType wanted) {
    return wanted instanceof DuckType.Struct
        ? !JsonMaps.fitNoStruct(objects)
        : !(wanted instanceof DuckType.MapOf) && !maps.areMaps(objects);
  }

  /** {@code prefix} is what errors put before a key. */
  Struct struct(String prefix, JsonShape objects, @Nullable DuckType target, int depth) {
    checkKeys(objects);
    Map<String, DuckType> inTable = new HashMap<>();
    if (target instanceof DuckType.Struct struct) {
      struct.members().forEach(member -> inTable.put(Names.fold(member.name()), member.type()));
    }
    Set<String> taken = new HashSet<>();
    List<Member> members = new ArrayList<>();
    for (List<Field> fields : objects.fieldsByName()) {
      String name = fields.get(0).key;
      for (int number = 1; !taken.add(Names.fold(name)); number++) {
        name = fields.get(0).key + "_" + number;
      }
      JsonShape values = objects.valuesOf(fields);
      String stated = options.types.get(Names.fold(prefix + name));
      JsonType type =
          stated != null
              ? stated(prefix + name, values, DuckType.parse(stated))
              : infer(prefix + name, values, inTable.get(Names.fold(name)), depth + 1);
      members.add(member(prefix, name, fields, values, type));
    }
    return Struct.of(members);
  }

  /** Fails if DuckDB would change or misread a value to make it this type. */
  JsonType stated(String path, JsonShape shape, DuckType type) {
    if (type instanceof DuckType.Scalar scalar) {
      return scalars.stated(path, shape, scalar.sql());
    } else if (type instanceof DuckType.ListOf list) {
      checkKind(path, shape, Kind.ARRAY, "a list");
      return new ListOf(stated(path, shape.elements(), list.element()));
    } else if (type instanceof DuckType.MapOf map) {
      checkKind(path, shape, Kind.OBJECT, "a map");
      checkKeys(shape);
      return new MapOf(
          stated(path, new JsonShape(options), map.key()).sql(),
          stated(path, shape.allValues(), map.value()));
    }
    checkKind(path, shape, Kind.OBJECT, "a struct");
    return statedStruct(path + ".", shape, (DuckType.Struct) type);
  }

  Struct statedStruct(String prefix, JsonShape objects, DuckType.Struct struct) {
    Map<String, List<Field>> byName = new HashMap<>();
    Map<String, List<Field>> byKey = new HashMap<>();
    for (List<Field> fields : objects.fieldsByName()) {
      byName.putIfAbsent(Names.fold(fields.get(0).key), fields);
      fields.forEach(field -> byKey.put(field.key, fields));
    }
    Sample repeated = objects.repeatedKey;
    if (repeated != null && options.statedKeys.contains(Names.fold(repeated.text()))) {
      checkKeys(objects);
    }
    List<Member> members = new ArrayList<>();
    for (DuckType.Member member : struct.members()) {
      String name = member.name();
      List<Field> fields =
          byKey.getOrDefault(name, byName.getOrDefault(Names.fold(name), List.of()));
      JsonShape values = objects.valuesOf(fields);
      members.add(
          member(prefix, name, fields, values, stated(prefix + name, values, member.type())));
    }
    return Struct.of(members);
  }

  private Member member(
      String prefix, String name, List<Field> fields, JsonShape values, JsonType type) {
    if (!fields.isEmpty()) {
      noteFound(prefix + name, values, type);
    }
    return new Member(name, fields.stream().map(field -> field.key).toList(), type);
  }

  /** A list or a map has the profile of the values inside it. */
  void noteFound(String path, JsonShape shape, JsonType whole) {
    JsonShape values = shape;
    JsonType inner = whole;
    while (inner instanceof ListOf || inner instanceof MapOf) {
      values = inner instanceof ListOf ? values.elements() : values.allValues();
      inner = inner instanceof ListOf list ? list.element() : ((MapOf) inner).value();
    }
    String type = inner.sql();
    if (options.respelledNonFinite.get()
        && (type.equals(ColumnTypes.TEXT) || type.equals("JSON"))) {
      refuseNonFinite(path, values);
    }
    var profile = new ColumnProfile();
    // Where what is only text has become a UUID or a date, its spelling would mislead.
    boolean readAsSpelled =
        type.equals(ColumnTypes.TEXT) || !values.strings().values.has(Spelling.TEXT);
    if (readAsSpelled && !type.equals("JSON")) {
      profile.addAll(values.strings().values, 0);
      profile.addAll(values.numbers(), 0);
    }
    if (shape.count == 0 && options.columns.isEmpty()) {
      profile.restOn(ColumnProfile.Basis.NOTHING);
    } else if (isStated(path)) {
      profile.restOn(ColumnProfile.Basis.OPTION);
    } else if (type.equals(ColumnTypes.TEXT)
        && (values.hasOnly(Kind.NUMBER)
            || (values.hasOnly(Kind.STRING)
                && values.strings().allSeem(JsonStrings.Form.TIMESTAMP)))
        && !ColumnTypes.infer(path, profile, TargetTypes.NONE).equals(ColumnTypes.TEXT)) {
      profile.restOn(ColumnProfile.Basis.SPELLING);
    }
    found.add(new FileColumn(path, whole.sql(), profile));
  }

  private boolean isStated(String path) {
    return !options.columns.isEmpty()
        || options.types.keySet().stream()
            .anyMatch(stated -> Names.fold(path + ".").startsWith(stated + "."));
  }

  /** Only the copy's spelling of such a number is known, which will not do for text. */
  private static void refuseNonFinite(String path, JsonShape values) {
    for (ColumnProfile numbers : values.profilesWithin(Kind.NUMBER)) {
      Sample number = numbers.first(Spelling.NOT_FINITE.bit).orElse(null);
      if (number != null) {
        throw number.error(
            path,
            " among text, and a word such as inf or nan would be respelled there. Put it in quotes, or write Infinity or NaN throughout the file.");
      }
    }
  }

  /** Fails if the option {@code types} names what no record has. */
  void checkTypesNameFields() {
    List<String> paths = found.stream().map(column -> Names.fold(column.name())).toList();
    for (String path : options.types.keySet()) {
      if (!paths.contains(path)) {
        throw new QueryException(
            "The option types names %s, which is no key of the records.%s"
                .formatted(path, Suggestions.didYouMean(path, paths)));
      }
    }
  }

  private void checkKind(String path, JsonShape shape, Kind kind, String type) {
    if (!options.ignoresErrors) {
      JsonScalars.refuse(shape.firstBesides(kind), path, type);
    }
  }

  private void checkKeys(JsonShape objects) {
    Sample key = objects.repeatedKey;
    if (key != null && !options.ignoresErrors) {
      throw key.file()
          .error(
              key.line(),
              "An object has the value «%s» as a key twice. To keep the first of the two, give the reader the option ignore_errors = true."
                  .formatted(key.text()));
    }
  }
}
