package io.tealrun.internal.formats;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.QueryException;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** What the options of {@code read_csv} say. Whatever they leave open is absent. */
final class CsvOptions {
  /** Those that DuckDB does not get, as the plan or a copy has seen to them. */
  static final Set<String> CONSUMED =
      Set.of(
          "delim",
          "sep",
          "separator",
          "delimiter",
          "quote",
          "escape",
          "comment",
          "new_line",
          "skip",
          "header",
          "names",
          "column_names",
          "columns",
          "types",
          "dtypes",
          "column_types",
          "all_varchar",
          "auto_detect",
          "auto_type_candidates",
          "sample_size",
          "files_to_sniff",
          "normalize_names",
          "union_by_name",
          "null_padding",
          "strict_mode",
          "decimal_separator",
          "thousands",
          "parallel",
          "encoding",
          "compression");

  private final ReadOptions options;
  private final TextInput input;
  private final CsvDialect dialect;
  private final List<String> nullTexts;
  private final boolean detects;
  private final List<String> names;
  private final List<JsonNode> statedTypes;
  private final Map<String, String> typesByName = new HashMap<>();

  CsvOptions(ReadOptions options) {
    this.options = options;
    this.input = TextInput.of(options);
    this.detects = options.flag("auto_detect").orElse(true);
    this.nullTexts = options.texts("nullstr", "null").orElse(List.of(""));
    this.names =
        options
            .get("columns")
            .map(CsvOptions::keys)
            .or(() -> options.texts("names", "column_names"))
            .orElse(List.of());
    this.statedTypes =
        Stream.of("columns", "types", "dtypes", "column_types")
            .flatMap(option -> options.get(option).stream())
            .toList();
    statedTypes.forEach(
        types ->
            types.forEachEntry((name, type) -> typesByName.put(Names.fold(name), type.asText())));
    int quote = character("quote", '"');
    this.dialect =
        new CsvDialect(
            ",",
            quote,
            character("escape", quote),
            character("comment", CsvDialect.NONE),
            !options.flag("strict_mode").orElse(true));
  }

  private int character(String option, int otherwise) {
    String text = options.text(option).orElse(null);
    if (text == null) {
      return otherwise;
    } else if (text.isEmpty() || text.equals("\0")) {
      return CsvDialect.NONE;
    } else if (text.length() > 1 || text.charAt(0) > '~') {
      throw new QueryException("The option " + option + " must be one ASCII character, or ''.");
    }
    return text.charAt(0);
  }

  TextInput input() {
    return input;
  }

  /** With a comma, whatever {@link #delimiter} says. */
  CsvDialect dialect() {
    return dialect;
  }

  Optional<String> delimiter() {
    return options
        .text("delim", "sep", "separator", "delimiter")
        .map(text -> text.isEmpty() ? CsvDialect.NO_DELIMITER : text.replace("\\t", "\t"))
        .or(() -> detects ? Optional.empty() : Optional.of(","));
  }

  Optional<Boolean> header() {
    return options.flag("header").or(() -> detects ? Optional.empty() : Optional.of(false));
  }

  OptionalInt skip() {
    return detects ? options.count("skip") : OptionalInt.of(options.count("skip").orElse(0));
  }

  /** The same with {@code skip = 0}, so that no row is taken for a title. */
  CsvOptions skippingNothing() {
    ObjectNode values = options.values().deepCopy();
    return new CsvOptions(new ReadOptions(values.put("skip", 0)));
  }

  /** Whether {@link #names} are those of all the columns. */
  boolean statesColumns() {
    return options.get("columns").isPresent();
  }

  /** The names of the first columns. */
  List<String> names() {
    return names;
  }

  private static List<String> keys(JsonNode struct) {
    if (!struct.isObject()) {
      throw new QueryException("The option columns must be a struct, as in {id: 'BIGINT'}.");
    }
    return struct.propertyStream().map(Map.Entry::getKey).toList();
  }

  /** The type that is stated for a column, by its name or position, as the user spelled it. */
  Optional<String> statedType(String name, int position) {
    for (JsonNode types : statedTypes) {
      if (types.isArray() && position < types.size()) {
        return Optional.of(types.get(position).asText());
      }
    }
    return Optional.ofNullable(typesByName.get(Names.fold(name)));
  }

  /** Whether an option, or else the table, says that a column has numbers. */
  boolean wantsNumbers(String name, int position, TargetTypes target) {
    return statedType(name, position)
        .map(CsvOptions::seemsNumeric)
        .orElseGet(() -> ColumnTypes.isNumeric(target.binding(name)));
  }

  private static boolean seemsNumeric(String statedType) {
    return statedType.matches(
        "(?i)\\s*(u?\\w*int(eger|\\d*)|dec.*|numeric.*|double.*|float.*|real|long)\\s*");
  }

  /** Fails if a type is stated for a column that is not among these. */
  void checkTypesNameColumns(List<String> columns) {
    Set<String> folded = columns.stream().map(Names::fold).collect(toSet());
    for (JsonNode types : statedTypes) {
      if (types.isValueNode() || (types.isArray() && types.size() > columns.size())) {
        throw new QueryException(
            "The option types must be a struct, or a list with at most a type for each of the %s columns."
                .formatted(columns.size()));
      }
      types.forEachEntry(
          (name, type) -> {
            if (!folded.contains(Names.fold(name))) {
              throw new QueryException(
                  "The option types names %s, which is no column of the file.%s"
                      .formatted(name, Suggestions.didYouMean(name, columns)));
            }
          });
    }
  }

  /** Whether any column may have a type that does not follow from its values. */
  boolean statesTypes() {
    return !statedTypes.isEmpty();
  }

  /** The only types to choose from, besides text; empty if any will do. */
  Optional<List<String>> typeCandidates() {
    return options.flag("all_varchar").orElse(false)
        ? Optional.of(List.of())
        : options.texts("auto_type_candidates");
  }

  Optional<DecimalMark> decimalMark() {
    return options
        .text("decimal_separator")
        .map(mark -> mark.equals(",") ? DecimalMark.COMMA : DecimalMark.POINT)
        .or(
            () ->
                options
                    .text("thousands")
                    .filter(mark -> mark.matches("[.,]"))
                    .map(mark -> mark.equals(".") ? DecimalMark.COMMA : DecimalMark.POINT))
        .or(() -> statesThousands() ? Optional.of(DecimalMark.POINT) : Optional.empty());
  }

  boolean statesThousands() {
    return !options.text("thousands").orElse("").isEmpty();
  }

  /** The texts that stand for NULL. */
  List<String> nullTexts() {
    return nullTexts;
  }

  boolean allowsQuotedNulls() {
    return options.flag("allow_quoted_nulls").orElse(true);
  }

  boolean padsRows() {
    return options.flag("null_padding").orElse(false);
  }

  boolean ignoresErrors() {
    return options.flag("ignore_errors").orElse(false)
        || options.flag("store_rejects").orElse(false)
        || options.get("rejects_table", "rejects_scan").isPresent();
  }

  boolean normalizesNames() {
    return options.flag("normalize_names").orElse(false);
  }
}
