package io.tealrun.internal.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.util.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the constraints, invariants and generated columns whose Spark SQL names a column, and which
 * would break if that changed. Where in doubt, it takes a word for the column.
 */
final class DependentExpressions {
  private static final String CONSTRAINT = "delta.constraints.";
  private static final String GENERATED = "delta.generationExpression";
  private static final String INVARIANT = "delta.invariants";

  /** Strings and the types of casts are matched only to be passed over. */
  private static final Pattern WORD =
      Pattern.compile(
          "(?is)\\br'[^']*+'|'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|/\\*.*?\\*/|--[^\\n]*+|\\bAS\\s+\\w+|(?<name>"
              + SparkNames.DOTTED
              + ")(?<call>\\s*\\()?");

  private DependentExpressions() {}

  /**
   * The first that uses the column, a field of it or a struct around it, in words for a message.
   *
   * @param schema the fields whose expressions count
   */
  static Optional<String> using(
      FieldPath column, DeltaType.Struct schema, Map<String, String> properties) {
    Map<String, String> expressions = new TreeMap<>();
    properties.forEach(
        (key, sql) -> {
          if (key.toLowerCase(Locale.ROOT).startsWith(CONSTRAINT)) {
            expressions.put("constraint " + key.substring(CONSTRAINT.length()), sql);
          }
        });
    for (Field field : schema.allFields().toList()) {
      JsonNode generated = field.metadata().get(GENERATED);
      if (generated != null) {
        expressions.put("generated column " + field.name(), generated.asText());
      }
      JsonNode invariant = field.metadata().get(INVARIANT);
      if (invariant != null) {
        String sql = Json.parse(invariant.asText()).at("/expression/expression").asText();
        expressions.merge("the invariant of " + field.name(), sql, (a, b) -> a + " AND " + b);
      }
    }
    return expressions.entrySet().stream()
        .filter(expression -> names(expression.getValue(), column.fieldNames()))
        .map(expression -> expression.getKey() + " (" + expression.getValue() + ")")
        .findFirst();
  }

  /** Whether the table works out the field's values, and so fixes their type. */
  static boolean isComputed(Field field) {
    return field.metadata().keySet().stream()
        .anyMatch(key -> key.equals(GENERATED) || key.startsWith("delta.identity."));
  }

  private static boolean names(String sql, List<String> column) {
    Matcher word = WORD.matcher(sql);
    while (word.find()) {
      if (word.group("name") != null && word.group("call") == null) {
        List<String> named = SparkNames.parts(word.group("name"));
        if (FieldPath.isWithin(named, column) || FieldPath.isWithin(column, named)) {
          return true;
        }
      }
    }
    return false;
  }
}
