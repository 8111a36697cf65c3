package io.tealrun.internal.expression;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Spells one of DuckDB's expressions in Spark's SQL. It takes the forms that mean the same for some
 * types, and leaves judging the types to {@link SparkParser}.
 */
final class SparkPrinter {
  private static final Map<String, String> COMPARISONS =
      Map.of(
          "COMPARE_EQUAL",
          "=",
          "COMPARE_NOTEQUAL",
          "<>",
          "COMPARE_LESSTHAN",
          "<",
          "COMPARE_GREATERTHAN",
          ">",
          "COMPARE_LESSTHANOREQUALTO",
          "<=",
          "COMPARE_GREATERTHANOREQUALTO",
          ">=",
          "COMPARE_DISTINCT_FROM",
          "IS DISTINCT FROM",
          "COMPARE_NOT_DISTINCT_FROM",
          "<=>");
  private static final Pattern SAME_NAME =
      Pattern.compile(
          "abs|floor|ceil|ceiling|round|greatest|least|nullif|isnan|length|len|char_length|character_length|upper|lower"
              + "|substring|substr|left|right|contains|replace|year|quarter|month|day|dayofmonth|dayofyear|weekofyear|hour|minute|second");

  /** What DuckDB's trim takes for spaces. Spark's takes only the first. */
  private static final String SPACES =
      " \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000";

  private SparkPrinter() {}

  static String print(JsonNode node) {
    String type = node.path("type").asText();
    if (COMPARISONS.containsKey(type)) {
      return operand(node.path("left"))
          + " "
          + COMPARISONS.get(type)
          + " "
          + operand(node.path("right"));
    }
    List<JsonNode> children = node.path("children").valueStream().toList();
    return switch (type) {
      case "COLUMN_REF" -> column(SyntaxTree.columnName(node));
      case "VALUE_CONSTANT" -> constant(node.path("literal"));
      case "CONJUNCTION_AND" -> joined(children, " AND ");
      case "CONJUNCTION_OR" -> joined(children, " OR ");
      case "OPERATOR_NOT" -> "NOT " + operand(children.get(0));
      case "OPERATOR_IS_NULL" -> operand(children.get(0)) + " IS NULL";
      case "OPERATOR_IS_NOT_NULL" -> operand(children.get(0)) + " IS NOT NULL";
      case "OPERATOR_COALESCE" -> "coalesce(" + joined(children, ", ") + ")";
      case "COMPARE_IN", "COMPARE_NOT_IN" ->
          operand(children.get(0))
              + (type.equals("COMPARE_IN") ? " IN (" : " NOT IN (")
              + joined(children.subList(1, children.size()), ", ")
              + ")";
      case "COMPARE_BETWEEN" ->
          operand(node.path("input"))
              + " BETWEEN "
              + operand(node.path("lower"))
              + " AND "
              + operand(node.path("upper"));
      case "CASE_EXPR" ->
          node.path("case_checks")
              .valueStream()
              .map(
                  when ->
                      " WHEN "
                          + print(when.path("when_expr"))
                          + " THEN "
                          + print(when.path("then_expr")))
              .collect(joining("", "CASE", " ELSE " + print(node.path("else_expr")) + " END"));
      case "OPERATOR_CAST" -> cast(node);
      case "FUNCTION" -> function(node);
      default -> throw new UntranslatableException(type.toLowerCase(Locale.ROOT).replace('_', ' '));
    };
  }

  private static String operand(JsonNode node) {
    String text = print(node);
    boolean isWhole =
        node.path("class").asText().matches("COLUMN_REF|CONSTANT|CAST")
            || (node.has("function_name")
                && text.matches("(?s)[a-z_]+\\(.*")
                && node.path("function_name").asText().matches("[a-z_]+")
                && !node.path("function_name").asText().matches("regexp.*|.*like.*"));
    return isWhole ? text : "(" + text + ")";
  }

  private static String joined(List<JsonNode> nodes, String separator) {
    return nodes.stream().map(SparkPrinter::operand).collect(joining(separator));
  }

  private static String column(List<String> name) {
    return name.size() == 1 && name.get(0).matches("(?i)current_(date|timestamp)")
        ? name.get(0)
        : name.stream().map(SparkExpression::quote).collect(joining("."));
  }

  private static String constant(JsonNode literal) {
    String text = literal.path("text").asText();
    return switch (literal.path("kind").asText()) {
      case "NULL_LITERAL" -> "NULL";
      case "BOOLEAN" -> text;
      case "INTEGER", "NUMERIC" -> text.replace("_", "");
      case "STRING" -> string(text);
      default -> throw new UntranslatableException("the constant " + text);
    };
  }

  /** What cannot be seen is escaped, as is the start of what Spark would take for a variable. */
  private static String string(String text) {
    String escaped = text.replace("\\", "\\\\").replace("'", "\\'");
    return "'"
        + Pattern.compile("[\\p{Z}\\p{Cc}&&[^ ]]|\\$(?=\\{)")
            .matcher(escaped)
            .replaceAll(
                found -> String.format(Locale.ROOT, "\\\\u%04x", (int) found.group().charAt(0)))
        + "'";
  }

  private static String cast(JsonNode node) {
    JsonNode type = node.path("type_expr");
    String name = type.path("type_name").asText().toLowerCase(Locale.ROOT);
    List<JsonNode> size = type.path("children").valueStream().toList();
    if (node.path("try_cast").asBoolean()) {
      throw new UntranslatableException("TRY_CAST");
    }
    String spark =
        switch (name) {
          case "boolean", "tinyint", "smallint", "integer", "int", "bigint", "double", "date" ->
              name;
          case "bool" -> "boolean";
          case "varchar", "text", "string" -> "string";
          case "timestamp", "datetime" -> "timestamp_ntz";
          case "timestamptz", "timestamp with time zone" -> "timestamp";
          case "decimal", "numeric" ->
              "decimal(" + (size.isEmpty() ? "18, 3" : joined(size, ", ")) + ")";
          default -> throw new UntranslatableException("a cast to " + name);
        };
    if (!size.isEmpty() && !spark.startsWith("decimal")) {
      throw new UntranslatableException("a cast to " + name + " with a size");
    }
    return "CAST(" + print(node.path("child")) + " AS " + spark.toUpperCase(Locale.ROOT) + ")";
  }

  private static String function(JsonNode node) {
    String name =
        String.join(".", SyntaxTree.name(node))
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^main\\.", "");
    List<JsonNode> arguments =
        node.path("arguments").valueStream().map(argument -> argument.path("expression")).toList();
    if (node.path("arguments").valueStream().anyMatch(argument -> argument.size() > 1)) {
      throw new UntranslatableException(name + " with a named argument");
    } else if (SAME_NAME.matcher(name).matches()) {
      return name + "(" + joined(arguments, ", ") + ")";
    }
    return switch (name + "/" + arguments.size()) {
      case "-/1", "+/1" -> name + operand(arguments.get(0)).replaceFirst("^-", " -");
      case "+/2", "-/2", "*/2", "//2", "%/2", "||/2" -> joined(arguments, " " + name + " ");
      case "///2" -> joined(arguments, " DIV ");
      case "~~/2", "!~~/2" ->
          operand(arguments.get(0))
              + (name.equals("~~") ? " LIKE " : " NOT LIKE ")
              + string(text(arguments.get(1), "LIKE").replace("\\", "\\\\"));
      case "regexp_matches/2" ->
          operand(arguments.get(0))
              + " RLIKE "
              + string(Patterns.toJava(text(arguments.get(1), name)));
      case "regexp_full_match/2" ->
          operand(arguments.get(0))
              + " RLIKE "
              + string("^(?:" + Patterns.toJava(text(arguments.get(1), name)) + ")\\z");
      case "starts_with/2", "ends_with/2" ->
          name.replace("_", "") + "(" + joined(arguments, ", ") + ")";
      case "trim/1", "ltrim/1", "rtrim/1", "trim/2", "ltrim/2", "rtrim/2" ->
          "trim(%s %s FROM %s)"
              .formatted(
                  name.equals("trim") ? "BOTH" : name.equals("ltrim") ? "LEADING" : "TRAILING",
                  string(arguments.size() == 1 ? SPACES : text(arguments.get(1), name)),
                  operand(arguments.get(0)));
      case "date_part/2" ->
          "extract(" + unit(arguments.get(0), name) + " FROM " + operand(arguments.get(1)) + ")";
      case "date_trunc/2" ->
          "date_trunc('" + unit(arguments.get(0), name) + "', " + operand(arguments.get(1)) + ")";
      case "now/0", "get_current_timestamp/0" -> "current_timestamp()";
      case "today/0", "current_date/0" -> "current_date()";
      default ->
          throw new UntranslatableException(
              name.endsWith("~~*")
                  ? "ILIKE"
                  : (name.matches("[\\w.]+") ? "the function " : "the operator ") + name);
    };
  }

  private static String unit(JsonNode node, String user) {
    String unit = text(node, user).toLowerCase(Locale.ROOT);
    if (!unit.matches("year|quarter|month|week|day|hour|minute|second")) {
      throw new UntranslatableException(user + " with " + unit);
    }
    return unit;
  }

  private static String text(JsonNode node, String user) {
    if (!node.at("/literal/kind").asText().equals("STRING")) {
      throw new UntranslatableException(user + " with anything but a constant string");
    }
    return node.at("/literal/text").asText();
  }
}
