package io.tealrun.internal.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Pads the literals that a statement compares with CHAR(n) columns, as Spark does. */
final class CharLiterals {
  private final SyntaxTree tree;

  /** The type of each such column, by where the statement names it. */
  private final Map<Integer, BoundedString> types;

  CharLiterals(SyntaxTree tree, Map<Integer, BoundedString> types) {
    this.tree = tree;
    this.types = new HashMap<>(types);
    tree.nodes().stream()
        .filter(node -> node.has("group_expressions"))
        .forEach(this::noteGroupKeys);
  }

  /** A plan shows a key of GROUP BY once, but its other mentions have to stay the same as it. */
  private void noteGroupKeys(JsonNode select) {
    for (JsonNode key : columnsIn(select.path("group_expressions")).toList()) {
      BoundedString type = types.get(tree.startOf(key));
      if (type != null) {
        Stream.of("select_list", "having", "qualify", "modifiers")
            .flatMap(clause -> columnsIn(select.path(clause)))
            .filter(
                column ->
                    Names.key(SyntaxTree.columnName(column))
                        .equals(Names.key(SyntaxTree.columnName(key))))
            .forEach(column -> types.put(tree.startOf(column), type));
      }
    }
  }

  /** A subquery has columns of its own. */
  private static Stream<JsonNode> columnsIn(JsonNode node) {
    if (node.has("column_names")) {
      return Stream.of(node);
    }
    return node.has("subquery")
        ? Stream.empty()
        : node.valueStream().flatMap(CharLiterals::columnsIn);
  }

  /** Only a comparison of one column with literals is changed. */
  Statement padIn(Statement statement) {
    var edits = new Edits(statement);
    for (List<JsonNode> operands : tree.comparisons()) {
      List<JsonNode> others =
          operands.stream().filter(operand -> !uncast(operand).has("literal")).toList();
      BoundedString type =
          others.size() == 1 && others.get(0).has("column_names")
              ? types.get(tree.startOf(others.get(0)))
              : null;
      if (type != null) {
        operands.forEach(operand -> pad(uncast(operand), type, edits));
      }
    }
    return edits.apply();
  }

  private void pad(JsonNode operand, BoundedString type, Edits edits) {
    String text = operand.at("/literal/text").asText();
    String padded = type.comparable(text);
    if (operand.at("/literal/kind").asText().equals("STRING") && !padded.equals(text)) {
      edits.replace(tree.startOf(operand), tree.endOf(operand), Quote.string(padded));
    }
  }

  private static JsonNode uncast(JsonNode operand) {
    return operand.has("try_cast") ? operand.path("child") : operand;
  }
}
