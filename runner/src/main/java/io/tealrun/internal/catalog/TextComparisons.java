package io.tealrun.internal.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.TextFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds where a plan over {@link MarkedText} would compare it otherwise than Spark does. */
record TextComparisons(SyntaxTree plan) {

  /**
   * A comparison in which Spark would pad one side.
   *
   * @param operand the CHAR(n) side
   */
  record Unpadded(JsonNode comparison, JsonNode operand, BoundedString type) {
    /**
     * Spark's versions differ over whether they pad for anything else, such as a struct's field.
     */
    boolean isOfColumn() {
      return uncast(operand).path("type").asText().equals("BOUND_REF");
    }
  }

  /** The first part of the plan whose result may depend on a collation. */
  Optional<JsonNode> collated() {
    return plan.nodes().stream().filter(TextComparisons::needsCollation).findFirst();
  }

  private static boolean needsCollation(JsonNode node) {
    String type = node.path("type").asText();
    if (type.matches("LOGICAL_(EXCEPT|INTERSECT|RECURSIVE_CTE)")) {
      return !node.path("union_all").asBoolean() && givesCollated(node);
    } else if (node.has("grouping_sets")) {
      // GROUP BY ALL ignores every collation, even one that the query gives.
      return node.path("groups").valueStream().anyMatch(MarkedText::hasAnyCollation)
          && !node.path("expressions").findValuesAsText("alias").contains("__collated_group");
    } else if (node.path("aggregate_type").asText().equals("DISTINCT")) {
      return node.path("children").valueStream().anyMatch(MarkedText::isCollated);
    }
    // Wherever DuckDB groups, joins or sorts text, the plan calls the collation's own functions.
    String function = functionOf(node);
    return !function.isEmpty()
        && node.path("children").valueStream().anyMatch(MarkedText::isCollated)
        && !TextFunctions.comparesNothing(function, node.path("children").size())
        && !picksByOthers(function, node.path("children"));
  }

  private static boolean picksByOthers(String function, JsonNode arguments) {
    return function.matches("arg_?(min|max).*|(min|max)_by")
        && !MarkedText.isCollated(arguments.path(1));
  }

  private static boolean givesCollated(JsonNode operator) {
    return operator.path("type").asText().equals("LOGICAL_PROJECTION")
        ? operator.path("expressions").valueStream().anyMatch(MarkedText::isCollated)
        : operator.path("children").valueStream().anyMatch(TextComparisons::givesCollated);
  }

  /** The comparisons of a CHAR(n) with a constant, or with a CHAR, of another length. */
  List<Unpadded> unpadded() {
    List<Unpadded> found = new ArrayList<>();
    for (JsonNode node : plan.nodes()) {
      List<JsonNode> operands = compared(node);
      for (JsonNode operand : operands) {
        MarkedText.charType(uncast(operand))
            .filter(
                type -> !operands.stream().allMatch(other -> needsNoPadding(uncast(other), type)))
            .ifPresent(type -> found.add(new Unpadded(node, operand, type)));
      }
    }
    return found;
  }

  private static List<JsonNode> compared(JsonNode node) {
    JsonNode list = listOfAny(node);
    if (!list.isMissingNode()) {
      return List.of(node.at("/conditions/0/left"), list);
    } else if (node.has("comparison")) {
      return List.of(node.path("left"), node.path("right"));
    } else if (node.has("lower")) {
      return List.of(node.path("input"), node.path("lower"), node.path("upper"));
    }
    boolean inList =
        functionOf(node).equals("contains") && node.at("/arguments/0/id").asText().equals("LIST");
    return inList || node.path("type").asText().startsWith("COMPARE_")
        ? node.path("children").valueStream().toList()
        : List.of();
  }

  /** The list in {@code = ANY(list)}, which a plan unnests and joins. */
  private static JsonNode listOfAny(JsonNode join) {
    JsonNode unnest = join.at("/children/1/children/0/expressions/0");
    return join.path("join_type").asText().equals("MARK")
            && unnest.path("type").asText().equals("BOUND_UNNEST")
        ? unnest.path("child")
        : MissingNode.getInstance();
  }

  /** Spark pads nothing for a column of plain text, or for what is computed from columns. */
  private static boolean needsNoPadding(JsonNode other, BoundedString type) {
    if (other.has("value")) {
      return fits(other.get("value"), type);
    }
    return MarkedText.charType(other)
        .map(type::equals)
        .orElseGet(() -> other.findValuesAsText("type").contains("BOUND_REF"));
  }

  private static boolean fits(JsonNode constant, BoundedString type) {
    JsonNode value = constant.path("value");
    return value.isTextual()
        ? value.asText().equals(type.comparable(value.asText()))
        : value.path("children").valueStream().allMatch(item -> fits(item, type));
  }

  /** Any other cast, as of a CHAR(n) to a number, leaves no text to compare. */
  private static JsonNode uncast(JsonNode expression) {
    JsonNode operand = expression.at("/children/0");
    return functionOf(expression).equals("__cast")
            && (operand.has("value") || expression.at("/return_type/id").asText().equals("VARCHAR"))
        ? uncast(operand)
        : expression;
  }

  private static String functionOf(JsonNode node) {
    JsonNode path = node.at("/qname/path");
    return path.path(path.size() - 1).asText();
  }
}
