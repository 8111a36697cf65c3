package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.Names;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Keeps DuckDB from giving the values of Hive folders a type that would change them. */
public final class HiveTypes {
  public static final String OPTION = "hive_types";

  private static final Set<String> GUESSED = Set.of("BIGINT", "DATE", "TIMESTAMP");
  private static final int MISREAD_DATES = Spelling.OTHER_DATES & ~Spelling.YEAR_FIRST.bit;

  /** One value of another form makes its key text for DuckDB too. */
  private static final Pattern MAY_BE_GUESSED =
      Pattern.compile("(?is)(?!0\\d+$)\\s*([-+.\\d].*|(inf|infinity|epoch)\\s*)");

  private static final Pattern NO_VALUE = Pattern.compile("(?i:null)|__HIVE_DEFAULT_PARTITION__|");
  private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

  private HiveTypes() {}

  /** The keys, in lower case, of which a guess could change a value. Checks the stated types. */
  public static Set<String> textKeys(FileRead read, List<InputFile> files) {
    Map<String, ColumnProfile> keys = profiles(files);
    for (Map.Entry<String, JsonNode> stated : read.options().values().path(OPTION).properties()) {
      ColumnProfile values = keys.remove(stated.getKey());
      if (values != null) {
        String type =
            read.session().describe("SELECT NULL::" + stated.getValue().asText()).get(0).type();
        check(stated.getKey(), values, type);
      }
    }
    Set<String> text = new HashSet<>();
    keys.forEach(
        (key, values) -> {
          boolean guessed =
              values.samples().stream()
                  .allMatch(value -> MAY_BE_GUESSED.matcher(value.text()).matches());
          if (guessed
              && (values.hasAny(MISREAD_DATES)
                  || !GUESSED.contains(ColumnTypes.infer(key, values, read.targetTypes())))) {
            text.add(Names.fold(key));
          }
        });
    return text;
  }

  /** The keys, in lower case, that have only digits and whose column in the table has numbers. */
  public static Set<String> numberKeys(FileRead read, List<InputFile> files) {
    TargetTypes target = read.targetTypes();
    Map<String, Boolean> numeric = new HashMap<>();
    for (InputFile file : files) {
      for (String folder : file.partitions()) {
        String[] parts = folder.split("=", 2);
        if (!NO_VALUE.matcher(parts[1]).matches()) {
          numeric.merge(
              Names.fold(parts[0]), DIGITS.matcher(parts[1]).matches(), Boolean::logicalAnd);
        }
      }
    }
    read.options()
        .values()
        .path(OPTION)
        .fieldNames()
        .forEachRemaining(key -> numeric.remove(Names.fold(key)));
    numeric.values().removeIf(digits -> !digits);
    return numeric.keySet().stream()
        .filter(key -> ColumnTypes.isNumeric(target.binding(key)) && !target.uses().makesText(key))
        .collect(toSet());
  }

  private static Map<String, ColumnProfile> profiles(List<InputFile> files) {
    Map<String, ColumnProfile> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (InputFile file : files) {
      for (String folder : file.partitions()) {
        int equals = folder.indexOf('=');
        String value = folder.substring(equals + 1);
        if (!NO_VALUE.matcher(value).matches()) {
          keys.computeIfAbsent(folder.substring(0, equals), unused -> new ColumnProfile())
              .add(file, 0, decoded(value));
        }
      }
    }
    return keys;
  }

  private static String decoded(String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return value;
    }
  }

  private static void check(String key, ColumnProfile values, String type) {
    int misread =
        ColumnTypes.isDated(type)
            ? MISREAD_DATES
            : ColumnTypes.isNumeric(type) ? Spelling.TEXT.bit : 0;
    Optional<Sample> changed =
        ColumnTypes.changedBy(values, type)
            .or(() -> ColumnTypes.roundedBy(values, type))
            .or(() -> values.first(misread));
    if (changed.isPresent()) {
      throw changed
          .get()
          .file()
          .error(
              "The folder of key %s has the value «%s», which %s cannot hold as it is. Give the key another type in hive_types."
                  .formatted(key, changed.get().text(), type));
    }
  }
}
