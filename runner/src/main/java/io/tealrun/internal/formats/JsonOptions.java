package io.tealrun.internal.formats;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Names;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the options of {@code read_json} say, with DuckDB's defaults for those that have one. */
final class JsonOptions {
  /** Those that DuckDB does not get, as the plan or a copy has seen to them. */
  static final Set<String> CONSUMED =
      Set.of(
          "columns",
          "types",
          "nullstr",
          "format",
          "array",
          "geojson",
          "records",
          "auto_detect",
          "sample_size",
          "maximum_sample_files",
          "maximum_depth",
          "field_appearance_threshold",
          "map_inference_threshold",
          "convert_strings_to_integers",
          "union_by_name",
          "encoding",
          "compression");

  static final int UNLIMITED = Integer.MAX_VALUE;

  final TextInput input;
  final StatedFormats formats;

  /** Null if each file is to show its own. */
  final @Nullable JsonLayout layout;

  /** Whether the records' keys are the columns; empty if the files are to show that. */
  final Optional<Boolean> records;

  /** The type of each stated column, as DuckDB prints it. */
  final Map<String, String> columns = new LinkedHashMap<>();

  /**
   * Likewise for the option {@code types}, which leaves the others to be detected, by folded path.
   */
  final Map<String, String> types = new LinkedHashMap<>();

  /** The strings that stand for NULL. */
  final Set<String> nullTexts;

  /** The names of stated columns, and of the fields inside them, in lower case. */
  final Set<String> statedKeys = new HashSet<>();

  /**
   * Whether a file has had a word such as {@code inf}, and is read from a copy that respells it.
   */
  final AtomicBoolean respelledNonFinite = new AtomicBoolean();

  final boolean ignoresErrors;
  final boolean allowsEmptyFiles;
  final boolean convertsStringsToIntegers;
  final int maximumDepth;
  final int mapThreshold;
  final double appearanceThreshold;

  JsonOptions(FileRead read) {
    ReadOptions options = read.options();
    Optional<JsonLayout> stated = statedLayout(options);
    boolean linesByName = read.function().contains("ndjson") && options.get("format").isEmpty();
    input = TextInput.of(options);
    formats =
        new StatedFormats(
            format(options, "date", "%Y-%m-%d"),
            format(options, "timestamp", "%Y-%m-%dT%H:%M:%S.%fZ"),
            read.session());
    layout = stated.orElse(linesByName ? JsonLayout.LINES : null);
    records =
        options.text("records").orElse("auto").equals("auto")
            ? Optional.empty()
            : options.flag("records");
    ignoresErrors = options.flag("ignore_errors").orElse(false);
    allowsEmptyFiles = ignoresErrors || stated.equals(Optional.of(JsonLayout.LINES));
    convertsStringsToIntegers = options.flag("convert_strings_to_integers").orElse(false);
    maximumDepth = limit(options, "maximum_depth", UNLIMITED);
    mapThreshold = limit(options, "map_inference_threshold", 200);
    appearanceThreshold =
        options.get("field_appearance_threshold").map(value -> value.asDouble(-1)).orElse(0.1);
    if (appearanceThreshold < 0 || appearanceThreshold > 1) {
      throw new QueryException("The option field_appearance_threshold must be between 0 and 1.");
    }
    nullTexts = Set.copyOf(options.texts("nullstr").orElse(List.of()));
    columns.putAll(statedTypes(read, "columns"));
    statedTypes(read, "types").forEach((path, type) -> types.put(Names.fold(path), type));
    addKeys(statedType());
    if (!columns.isEmpty() && !types.isEmpty()) {
      throw new QueryException("Give the reader the option columns or types, but not both.");
    }
    if (columns.isEmpty() && !options.flag("auto_detect").orElse(true)) {
      throw new QueryException("With auto_detect = false, the reader needs the option columns.");
    }
  }

  private static Optional<JsonLayout> statedLayout(ReadOptions options) {
    return switch (Names.fold(options.text("format").orElse("auto"))) {
      case "newline_delimited", "nd" -> Optional.of(JsonLayout.LINES);
      case "unstructured" -> Optional.of(JsonLayout.SEQUENCE);
      case "array" -> Optional.of(JsonLayout.ARRAY);
      case "auto" ->
          options.flag("array").map(array -> array ? JsonLayout.ARRAY : JsonLayout.LINES);
      default ->
          throw new QueryException(
              "The option format must be auto, array, newline_delimited or unstructured.");
    };
  }

  private static Optional<String> format(ReadOptions options, String kind, String iso) {
    return options
        .text(kind + "format", kind + "_format")
        .map(format -> format.equalsIgnoreCase("iso") ? iso : format);
  }

  private static int limit(ReadOptions options, String name, int otherwise) {
    return options.text(name).orElse("").equals("-1")
        ? UNLIMITED
        : options.count(name).orElse(otherwise);
  }

  private static Map<String, String> statedTypes(FileRead read, String option) {
    Map<String, String> types = new LinkedHashMap<>();
    JsonNode struct = read.options().get(option).orElse(null);
    if (struct != null && (!struct.isObject() || struct.isEmpty())) {
      throw new QueryException("The option " + option + " must be a struct, as in {id: 'BIGINT'}.");
    } else if (struct != null) {
      var names = new TypeNames(read.session());
      struct.forEachEntry((name, type) -> types.put(name, names.canonical(type.asText())));
    }
    return types;
  }

  private void addKeys(DuckType type) {
    if (type instanceof DuckType.Struct struct) {
      for (DuckType.Member member : struct.members()) {
        statedKeys.add(Names.fold(member.name()));
        addKeys(member.type());
      }
    } else if (type instanceof DuckType.ListOf list) {
      addKeys(list.element());
    } else if (type instanceof DuckType.MapOf map) {
      addKeys(map.value());
    }
  }

  DuckType.Struct statedType() {
    return structOf(List.copyOf(columns.keySet()), columns::get);
  }

  /** Without the names whose type is the empty string. */
  static DuckType.Struct structOf(List<String> names, UnaryOperator<String> typeOf) {
    return new DuckType.Struct(
        names.stream()
            .filter(name -> !typeOf.apply(name).isEmpty())
            .map(name -> new DuckType.Member(name, DuckType.parse(typeOf.apply(name))))
            .toList());
  }

  /** The spellings after which no later string can change what becomes of a field. */
  int settlingSpellings() {
    if (columns.isEmpty() && types.isEmpty()) {
      return Spelling.mask(Spelling.TEXT, Spelling.CODE)
          | (Spelling.NUMBERS & ~Spelling.PLAIN_NUMBERS);
    }
    return ignoresErrors ? 0 : Spelling.TEXT.bit;
  }
}
