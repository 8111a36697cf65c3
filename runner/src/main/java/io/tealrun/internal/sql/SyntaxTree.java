package io.tealrun.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Predicate.not;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * A query as DuckDB's own parser sees it.
 *
 * @param offsets turns a location in the tree into an offset in the text that DuckDB was given, or
 *     -1
 * @param origins turns such an offset into one in the SQL that the text was made from, or -1
 */
public record SyntaxTree(JsonNode root, IntUnaryOperator offsets, IntUnaryOperator origins) {
  /** The tree of some SQL, in which DuckDB counts bytes. */
  public static SyntaxTree of(String sql, JsonNode root) {
    byte[] bytes = sql.getBytes(UTF_8);
    IntUnaryOperator offsets =
        bytes.length == sql.length()
            ? at -> at
            : at -> at > bytes.length ? -1 : new String(bytes, 0, at, UTF_8).length();
    return new SyntaxTree(root, offsets, at -> at);
  }

  /** The same tree, with its known offsets moved into the SQL that its own was made from. */
  public SyntaxTree mapped(IntUnaryOperator origin) {
    return new SyntaxTree(
        root, offsets, origins.andThen(at -> at < 0 ? -1 : origin.applyAsInt(at)));
  }

  /** Where a node starts in the SQL; -1 if that is not known. */
  public int startOf(JsonNode node) {
    JsonNode location = node.path("query_location");
    return location.canConvertToInt()
        ? origins.applyAsInt(offsets.applyAsInt(location.asInt()))
        : -1;
  }

  /** Where a node that has a start ends. */
  public int endOf(JsonNode node) {
    int end =
        offsets.applyAsInt(
            node.path("query_location").asInt() + node.path("query_location_length").asInt());
    // What follows its last character may have been added to the SQL, and so have no origin.
    return origins.applyAsInt(end - 1) + 1;
  }

  /** The parts of a column's name; empty for any other node. */
  public static List<String> columnName(JsonNode node) {
    return node.path("column_names").valueStream().map(JsonNode::asText).toList();
  }

  /** The nodes of the tables and views that it reads. CTEs are not among them. */
  public List<JsonNode> tables() {
    List<JsonNode> tables = new ArrayList<>();
    collect(root, Set.of(), tables);
    return tables;
  }

  /** Every object in it. */
  public List<JsonNode> nodes() {
    List<JsonNode> nodes = new ArrayList<>(List.of(root));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.get(i).valueStream().filter(JsonNode::isContainerNode).forEach(nodes::add);
    }
    return nodes;
  }

  /** The operands of each comparison, BETWEEN, and IN or ANY with a list. */
  public List<List<JsonNode>> comparisons() {
    return nodes().stream().map(SyntaxTree::compared).filter(not(List::isEmpty)).toList();
  }

  /** The operands of one of the {@link #comparisons}; empty for any other node. */
  public static List<JsonNode> compared(JsonNode node) {
    if (node.path("class").asText().equals("COMPARISON")) {
      return List.of(node.path("left"), node.path("right"));
    } else if (node.path("class").asText().equals("BETWEEN")) {
      return List.of(node.path("input"), node.path("lower"), node.path("upper"));
    } else if (node.path("type").asText().matches("COMPARE_(NOT_)?IN")) {
      return node.path("children").valueStream().toList();
    } else if (node.path("function_name").asText().equals("contains")) {
      // This is how the parser spells IN with a list that is not in round brackets.
      return withItems(node.at("/arguments/1/expression"), node.at("/arguments/0/expression"));
    }
    // And = ANY(list) is a subquery with an unnest that is not in the SQL.
    JsonNode unnest = node.at("/subquery/node/select_list/0");
    return node.has("comparison_type")
            && unnest.has("function_name")
            && !unnest.path("query_location").canConvertToInt()
        ? withItems(node.path("child"), unnest.at("/arguments/0/expression"))
        : List.of();
  }

  /** A value, and the items of a list if they are spelled out, or else the list as a whole. */
  private static List<JsonNode> withItems(JsonNode value, JsonNode list) {
    if (list.path("function_name").asText().equals("list_value")) {
      return Stream.concat(
              Stream.of(value),
              list.path("arguments").valueStream().map(item -> item.path("expression")))
          .toList();
    }
    // In contains(text, part), the first is no list.
    boolean mayBeText =
        list.has("literal") || list.path("child").has("literal") || list.has("column_names");
    return mayBeText ? List.of() : List.of(value, list);
  }

  /** The dotted name in a node. */
  public static List<String> name(JsonNode node) {
    return node.path("qualified_name").path("path").valueStream().map(JsonNode::asText).toList();
  }

  /** Whether some SELECT in it has an expression without an alias that prints as {@code name}. */
  public boolean hasUnaliased(QueryParser parser, String name) {
    Optional<JsonNode> wanted =
        parser.parse("SELECT " + name).map(tree -> shape(tree.root.path("select_list").path(0)));
    return wanted.isPresent()
        && nodes().stream()
            .flatMap(node -> node.path("select_list").valueStream())
            .anyMatch(
                expression ->
                    !expression.has("alias")
                        && !expression.path("class").asText().equals("COLUMN_REF")
                        && shape(expression).equals(wanted.get()));
  }

  private static JsonNode shape(JsonNode expression) {
    JsonNode copy = expression.deepCopy();
    for (JsonNode node : copy.findParents("query_location")) {
      ((ObjectNode) node).remove(List.of("query_location", "query_location_length"));
    }
    return copy;
  }

  private static void collect(JsonNode node, Set<String> outerCtes, List<JsonNode> tables) {
    Set<String> ctes = outerCtes;

    JsonNode definitions = node.path("cte_map");
    for (JsonNode definition : definitions.path("map")) {
      collect(definition.path("value"), ctes, tables);
      ctes = with(ctes, definition.path("key").asText());
    }
    if (node.path("type").asText().equals("BASE_TABLE")) {
      List<String> name = name(node);
      boolean mayBeCte =
          name.size() == 1 || (name.size() == 2 && name.get(0).equalsIgnoreCase("recurring"));
      if (!mayBeCte || !ctes.contains(Names.fold(name.get(name.size() - 1)))) {
        tables.add(node);
      }
    }
    for (Map.Entry<String, JsonNode> child : node.properties()) {
      if (child.getKey().equals("right") && node.has("cte_name")) {
        // In the first half of a recursive CTE, its name still means a table.
        collect(child.getValue(), with(ctes, node.get("cte_name").asText()), tables);
      } else if (!child.getKey().equals("cte_map")) {
        collect(child.getValue(), ctes, tables);
      }
    }
    if (node.isArray()) {
      for (JsonNode child : node) {
        collect(child, ctes, tables);
      }
    }
  }

  private static Set<String> with(Set<String> names, String name) {
    Set<String> more = new HashSet<>(names);
    more.add(Names.fold(name));
    return more;
  }
}
