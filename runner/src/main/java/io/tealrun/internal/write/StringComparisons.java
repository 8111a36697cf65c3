package io.tealrun.internal.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.write.ColumnScope.Found;
import io.tealrun.internal.write.ColumnScope.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Looks through a query for comparisons that Spark would not make by bytes. It pads the literals
 * that meet a CHAR(n) column, and refuses all the others.
 */
final class StringComparisons {
  private final String subject;
  private final Map<JsonNode, String> padded = new HashMap<>();

  private StringComparisons(String subject) {
    this.subject = subject;
  }

  /** The text that each literal is to have instead. An error starts with {@code subject}. */
  static Map<JsonNode, String> paddedLiterals(JsonNode query, ColumnScope scope, String subject) {
    var comparisons = new StringComparisons(subject);
    comparisons.visit(query, scope, /* compared= */ false);
    return comparisons.padded;
  }

  /** {@code compared} is whether the result of the next query down is compared with anything. */
  private void visit(JsonNode node, ColumnScope scope, boolean compared) {
    if (node.path("type").asText().endsWith("_NODE")) {
      visitQuery(node, scope, compared);
    } else if (node.has("class")) {
      visitExpression(node, scope);
    } else {
      if (node.path("type").asText().equals("JOIN")) {
        checkJoinKeys(node, scope);
      }
      node.forEach(child -> visit(child, scope, compared));
    }
  }

  private void visitQuery(JsonNode query, ColumnScope outer, boolean compared) {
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
          if (clause.equals("select_list")) {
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

  private void visitExpression(JsonNode node, ColumnScope scope) {
    scope.find(columnUsedBy(node)).ifPresent(found -> checkNotCollated(found.field()));
    comparisons(node).forEach(operands -> fit(operands, scope));
    boolean settlesCollation =
        node.has("collation") || node.path("type").asText().matches("OPERATOR_IS_(NOT_)?NULL");
    if (settlesCollation
        && (node.has("child") ? node.get("child") : node.at("/children/0")).has("column_names")) {
      return;
    }
    boolean compared = !node.path("subquery_type").asText().endsWith("EXISTS");
    node.forEach(child -> visit(child, scope, compared));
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
    if (node.path("function_name").asText().equalsIgnoreCase("nullif")) {
      return List.of(
          List.of(node.at("/arguments/0/expression"), node.at("/arguments/1/expression")));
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
