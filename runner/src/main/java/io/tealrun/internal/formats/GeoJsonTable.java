package io.tealrun.internal.formats;

import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.formats.JsonShape.Kind;
import io.tealrun.internal.formats.JsonType.Member;
import io.tealrun.internal.formats.JsonType.Partly;
import io.tealrun.internal.sql.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The table that GeoJSON features make up. DuckDB names its columns and reads the geometries, and
 * the properties are typed like any other JSON.
 */
final class GeoJsonTable {
  private static final String AS_PLAIN_JSON =
      " Give the reader the option geojson = false, which reads it as plain JSON.";
  private static final String PROPERTIES = "properties";

  private final FileRead read;
  private final JsonOptions options;
  private final JsonTypes types;

  /** The records themselves, and the members of those that are collections. */
  private final JsonShape features;

  private final Map<String, String> columns;

  GeoJsonTable(FileRead read, JsonOptions options, JsonShape records, JsonTypes types) {
    this.read = read;
    this.options = options;
    this.types = types;
    this.features = new JsonShape(options);
    features.addAll(records, 0);
    features.addAll(field(records, "features").elements(), 0);
    this.columns = new LinkedHashMap<>(options.columns);
  }

  static boolean isFor(FileRead read) {
    return !read.files().isEmpty()
        && read.options()
            .flag("geojson")
            .orElseGet(() -> read.files().get(0).path().toString().matches("(?is).*\\.geojsonl?"));
  }

  /** The keys of the properties that any feature among these records has. */
  static List<String> properties(JsonShape records) {
    return Stream.concat(
            Stream.of(records),
            Stream.ofNullable(records.fields.get("features")).map(list -> list.values.elements()))
        .flatMap(features -> Stream.ofNullable(features.fields.get(PROPERTIES)))
        .flatMap(properties -> properties.values.fields.keySet().stream())
        .toList();
  }

  /** The type of each column, once {@link #settle} has run. */
  Map<String, String> columns() {
    return columns;
  }

  /** Types the columns, and tells how a record has to be written for that. */
  JsonType settle() {
    if (columns.isEmpty()) {
      read.session()
          .describe(
              "FROM read_json(%s, geojson = true, sample_size = -1, maximum_sample_files = -1, hive_partitioning = false)"
                  .formatted(InputFile.listOf(read.files())))
          .forEach(column -> columns.put(column.name(), column.type()));
    }
    for (String key : List.of("geometries", "coordinates")) {
      checkCoordinates("geometry", field(features, key));
    }
    JsonShape properties = field(features, PROPERTIES);
    if (columns.containsKey(PROPERTIES) && !properties.fields.containsKey(PROPERTIES)) {
      // DuckDB leaves them in one column, as it does if features have further members.
      properties = new JsonShape(options);
    }
    Map<String, Member> ofProperties = new HashMap<>();
    Map<String, Member> ofFeature = new HashMap<>();
    put(ofFeature, PROPERTIES, PROPERTIES, new Partly(ofProperties));
    for (Map.Entry<String, String> column : columns.entrySet()) {
      String name = column.getKey();
      // DuckDB numbers a property whose name is taken, but does not find it under that name.
      String key =
          properties.fields.containsKey(name) || !options.columns.isEmpty()
              ? name
              : name.replaceFirst("_\\d+$", "");
      boolean isMember =
          !properties.fields.containsKey(key)
              || (name.matches("id|geometry") && features.fields.containsKey(name));
      JsonType type =
          typeOf(
              name, isMember ? field(features, name) : field(properties, key), column.getValue());
      column.setValue(type.sql());
      put(isMember ? ofFeature : ofProperties, isMember ? name : key, name, type);
    }
    if (options.columns.isEmpty()
        && !ofProperties.keySet().containsAll(properties.fields.keySet())) {
      throw read.files()
          .get(0)
          .error(
              "Not every property of its features can have a column of its own." + AS_PLAIN_JSON);
    }
    Map<String, Member> ofRecord = new HashMap<>(ofFeature);
    put(ofRecord, "features", "features", new JsonType.ListOf(new Partly(ofFeature)));
    return new Partly(ofRecord);
  }

  private static void put(Map<String, Member> members, String key, String name, JsonType type) {
    members.put(key, new Member(name, List.of(key), type));
  }

  private JsonType typeOf(String name, JsonShape values, String given) {
    String stated = options.columns.isEmpty() ? options.types.get(Names.fold(name)) : given;
    if (given.contains("GEOMETRY")) {
      checkCoordinates(name, values);
      stated = given;
    } else if (values.count == 0 && stated == null) {
      stated = given;
    }
    String target = read.targetTypes().of(name);
    JsonType type =
        stated != null
            ? types.stated(name, values, DuckType.parse(stated))
            : types.infer(name, values, target.isEmpty() ? null : DuckType.parse(target), 1);
    types.noteFound(name, values, type);
    return type;
  }

  private static void checkCoordinates(String column, JsonShape geometries) {
    for (ColumnProfile numbers : geometries.profilesWithin(Kind.NUMBER)) {
      Sample tooFine = numbers.tooFineForDouble().orElse(null);
      if (tooFine != null) {
        throw tooFine.error(column, ", which GEOMETRY would round." + AS_PLAIN_JSON);
      }
    }
  }

  private JsonShape field(JsonShape objects, String key) {
    JsonShape.Field field = objects.fields.get(key);
    return field == null ? new JsonShape(options) : field.values;
  }
}
