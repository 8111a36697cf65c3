package io.tealrun.internal.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.TextFunctions;
import io.tealrun.internal.write.ColumnScope.Found;
import io.tealrun.internal.write.ColumnScope.Relation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks through a query for comparisons that Spark would not make by bytes. It pads the literals
 * that meet a CHAR(n) column, and refuses all the others.
 */
final class StringComparisons {
  private static final Pattern COMPARES =
      Pattern.compile("(?i)[<>=!]+|IN|BETWEEN|DISTINCT|CASE|nullif|contains");

  private final String subject;
  private final Catalog names;
  private final Map<JsonNode, String> padded = new HashMap<>();

  /** An error starts with {@code subject}. */
  StringComparisons(String subject, Catalog names) {
    this.subject = subject;
    this.names = names;
  }

  /**
   * The text that each literal is to have instead. If the query's one value is only {@code stored},
   * it may be collated.
   */
  Map<JsonNode, String> paddedLiterals(JsonNode query, ColumnScope scope, boolean stored) {
    visitQuery(query, scope, /* compared= */ false, stored);
    return padded;
  }

  /** {@code compared} is whether the result of the next query down is compared with anything. */
  private void visit(JsonNode node, ColumnScope scope, boolean compared) {
    if (node.path("type").asText().endsWith("_NODE")) {
      visitQuery(node, scope, compared, /* stored= */ false);
    } else if (node.has("class")) {
      visitExpression(node, scope);
    } else {
      if (node.path("type").asText().equals("JOIN")) {
        checkJoinKeys(node, scope);
      }
      node.forEach(child -> visit(child, scope, compared));
    }
  }

  private void visitQuery(JsonNode query, ColumnScope outer, boolean compared, boolean stored) {
    if (compared || removesRepeats(query)) {
      outer.result(query).columns().forEach(this::checkNotCollated);
    }
    ColumnScope scope = outer;
    for (JsonNode cte : query.at("/cte_map/map")) {
      visit(cte, scope, /* compared= */ false);
      scope = scope.with(cte);
    }
    boolean isSelect = query.has("select_list");
    ColumnScope inside = isSelect ? scope.inside(query) : scope;
    boolean comparesParts =
        !isSelect
            && (compared
                || !query.path("setop_all").asBoolean()
                || !query.path("setop_type").asText().startsWith("UNION"));
    query.forEachEntry(
        (clause, content) -> {
          if (clause.equals("select_list") && stored) {
            content.forEach(item -> visitPassedOn(item, inside));
          } else if (clause.equals("select_list")) {
            content
                .valueStream()
                .filter(item -> !item.has("column_names"))
                .forEach(item -> visitExpression(item, inside));
          } else if (!clause.equals("cte_map")) {
            visit(content, inside, comparesParts);
          }
        });
  }

  private static boolean removesRepeats(JsonNode select) {
    return select.has("group_expressions")
        || select.path("aggregate_handling").asText().equals("FORCE_AGGREGATES")
        || select
            .path("modifiers")
            .valueStream()
            .anyMatch(
                modifier ->
                    modifier.path("type").asText().equals("DISTINCT_MODIFIER")
                        && !modifier.has("distinct_on_targets"));
  }

  /** Visits a value that nothing goes on to compare. */
  private void visitPassedOn(JsonNode value, ColumnScope scope) {
    if (value.has("case_checks")) {
      for (JsonNode branch : value.get("case_checks")) {
        visitExpression(branch.path("when_expr"), scope);
        visitPassedOn(branch.path("then_expr"), scope);
      }
      visitPassedOn(value.path("else_expr"), scope);
    } else if (value.has("try_cast")) {
      visitPassedOn(value.path("child"), scope);
    } else if (value.path("type").asText().equals("OPERATOR_COALESCE")) {
      value.path("children").forEach(choice -> visitPassedOn(choice, scope));
    } else if (comparesNothing(value, scope)) {
      argumentsOf(value).forEach(argument -> visitPassedOn(argument, scope));
    } else if (!value.has("column_names")) {
      visitExpression(value, scope);
    }
  }

  /** A lambda may compare the items of its list. */
  private static boolean comparesNothing(JsonNode call, ColumnScope scope) {
    int chained = scope.find(columnUsedBy(call)).isPresent() ? 1 : 0;
    return TextFunctions.comparesNothing(functionOf(call), chained + argumentsOf(call).size())
        && !call.findValuesAsText("class").contains("LAMBDA");
  }

  private void visitExpression(JsonNode node, ColumnScope scope) {
    if (node.path("class").asText().equals("POSITIONAL_REFERENCE")) {
      throw new QueryException(
          subject
              + " reads CHAR(n) or collated columns, so it cannot use a position such as #1. Give each column by its name.");
    }
    scope.find(columnUsedBy(node)).ifPresent(found -> checkNotCollated(found.field()));
    scope.row(SyntaxTree.columnName(node)).forEach(this::checkNotCollated);
    comparisons(node).forEach(operands -> fit(operands, scope));
    if (mayCompare(functionOf(node), new HashSet<>())) {
      Stream.concat(
              Stream.of(columnUsedBy(node)), argumentsOf(node).stream().map(SyntaxTree::columnName))
          .flatMap(name -> scope.find(name).stream())
          .filter(found -> found.field().charType().isPresent())
          .findFirst()
          .ifPresent(
              found -> {
                throw unclearPadding(found.field(), "text in the macro " + functionOf(node));
              });
    }
    if (!operandWithoutCollation(node).has("column_names")) {
      boolean compared = !node.path("subquery_type").asText().endsWith("EXISTS");
      node.forEach(child -> visit(child, scope, compared));
    }
  }

  /** The operand of COLLATE, IS NULL or length, whose own collation does not count. */
  private static JsonNode operandWithoutCollation(JsonNode node) {
    if (node.has("collation")) {
      return node.path("child");
    } else if (node.path("type").asText().matches("OPERATOR_IS_(NOT_)?NULL")) {
      return node.at("/children/0");
    }
    return functionOf(node).matches("len(gth)?")
        ? node.at("/arguments/0/expression")
        : MissingNode.getInstance();
  }

  /** Whether a name is that of a macro with a comparison in it, whose literals cannot be padded. */
  private boolean mayCompare(String function, Set<String> seen) {
    return seen.add(function)
        && names.macros(function).stream()
            .map(macro -> macro.definition().statement())
            .anyMatch(
                body ->
                    body.tokens().stream()
                            .anyMatch(token -> COMPARES.matcher(token.text()).matches())
                        || body.words().stream().anyMatch(word -> mayCompare(word, seen)));
  }

  private static String functionOf(JsonNode node) {
    return Names.fold(node.path("function_name").asText());
  }

  private static List<JsonNode> argumentsOf(JsonNode call) {
    return call.path("arguments")
        .valueStream()
        .map(argument -> argument.path("expression"))
        .toList();
  }

  private void checkNotCollated(Field column) {
    Collations.checkComparable(
        column, subject, "Say how to compare it, as in " + column.name() + " COLLATE NOCASE.");
  }

  private void checkJoinKeys(JsonNode join, ColumnScope scope) {
    List<String> keys = join.path("using_columns").valueStream().map(JsonNode::asText).toList();
    boolean natural = join.path("ref_type").asText().equals("NATURAL");
    Map<String, Field> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<Relation> relations = scope.relations(join);
    for (Relation relation : relations) {
      for (Field column : relation.columns()) {
        boolean isKey =
            natural
                ? relations.stream()
                        .filter(
                            other -> !other.complete() || other.column(column.name()).isPresent())
                        .count()
                    > 1
                : keys.stream().anyMatch(column.name()::equalsIgnoreCase);
        if (isKey) {
          Collations.checkComparable(column, subject, "Join with ON, and say COLLATE there.");
          if (column.charType().isPresent()) {
            checkSameLength(column, seen.computeIfAbsent(column.name(), name -> column));
          }
        }
      }
    }
  }

  /** The first operand is set against the others. */
  private void fit(List<JsonNode> operands, ColumnScope scope) {
    Found column = scope.find(SyntaxTree.columnName(operands.get(0))).orElse(null);
    BoundedString type = column == null ? null : column.field().charType().orElse(null);
    if (column == null || type == null) {
      return;
    }
    List<JsonNode> others = operands.subList(1, operands.size());
    // Spark's versions differ over a struct's fields, and none pads a list that has a column in it.
    boolean sparkPads =
        column.certain()
            && !column.inStruct()
            && others.stream().allMatch(StringComparisons::isConstant);
    for (JsonNode other : others) {
      JsonNode value =
          other.has("try_cast") || other.has("collation") ? other.path("child") : other;
      if (value.at("/literal/kind").asText().equals("STRING")) {
        String given = value.at("/literal/text").asText();
        String text = type.comparable(given);
        if ((!sparkPads && !text.equals(given))
            || !text.equals(padded.computeIfAbsent(value, literal -> text))) {
          throw unclearPadding(column.field(), "text that may or may not be padded");
        }
      } else if (!value.has("literal") && isConstant(value)) {
        throw unclearPadding(column.field(), "a computed value, which Spark would pad");
      }
      scope
          .find(SyntaxTree.columnName(other))
          .ifPresent(found -> checkSameLength(column.field(), found.field()));
    }
  }

  private void checkSameLength(Field column, Field other) {
    if (other.charType().isPresent() && !other.charType().equals(column.charType())) {
      throw unclearPadding(
          column, "%s, which is %s".formatted(other.name(), other.charType().get().spelling()));
    }
  }

  private QueryException unclearPadding(Field column, String other) {
    return new QueryException(
        "%s compares %s, which is %s, with %s. Compare them without their padding, as in rtrim(%2$s) = rtrim(…)."
            .formatted(subject, column.name(), column.charType().orElseThrow().spelling(), other));
  }

  private static boolean isConstant(JsonNode expression) {
    return expression.findValuesAsText("class").stream()
        .noneMatch(kind -> kind.matches("COLUMN_REF|SUBQUERY|STAR|POSITIONAL_REFERENCE"));
  }

  /** The name in a column reference, or before a chained call such as {@code city.lower()}. */
  private static List<String> columnUsedBy(JsonNode node) {
    List<String> call = node.has("function_name") ? SyntaxTree.name(node) : List.of();
    return call.isEmpty() ? SyntaxTree.columnName(node) : call.subList(0, call.size() - 1);
  }

  /**
   * The operands of a comparison, BETWEEN, IN or nullif, first the one that is set against the
   * others.
   */
  private static List<List<JsonNode>> comparisons(JsonNode node) {
    if (functionOf(node).equals("nullif") && argumentsOf(node).size() == 2) {
      return List.of(argumentsOf(node));
    }
    List<JsonNode> operands = SyntaxTree.compared(node);
    if (!node.path("class").asText().matches("COMPARISON|BETWEEN")) {
      return operands.isEmpty() ? List.of() : List.of(operands);
    }
    JsonNode first = operands.get(0);
    return operands.stream()
        .skip(1)
        .flatMap(other -> Stream.of(List.of(first, other), List.of(other, first)))
        .toList();
  }
}
