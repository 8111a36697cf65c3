package io.tealrun.internal.duckdb;

import static io.tealrun.internal.sql.Quote.string;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tealrun.internal.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A query as DuckDB's own parser sees it. */
public record SyntaxTree(JsonNode root) {
  private static final int RECENT_QUERIES = 64;
  private static final int RECENT_QUERY_LENGTH = 4096;

  /** A task's query is parsed for its lineage, and again when it runs. */
  private static final Map<String, SyntaxTree> RECENT = new ConcurrentHashMap<>();

  // DuckDB allows expressions 1,000 deep, and each level takes several in JSON.
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(5_000).build())
              .build());

  /**
   * Empty for what DuckDB will not serialize: bad syntax, anything but a query, a dynamic PIVOT.
   */
  public static Optional<SyntaxTree> parse(Session session, String query) {
    return parse(() -> session, query);
  }

  /** As {@link #parse(Session, String)}, asking for the session only if the query is new. */
  public static Optional<SyntaxTree> parse(Supplier<Session> session, String query) {
    SyntaxTree known = RECENT.get(query);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<SyntaxTree> tree =
        serialize(session.get(), "json_serialize_sql", query)
            .map(json -> new SyntaxTree(json.at("/statements/0/node")));
    if (RECENT.size() >= RECENT_QUERIES) {
      RECENT.clear();
    }
    tree.filter(unused -> query.length() <= RECENT_QUERY_LENGTH)
        .ifPresent(parsed -> RECENT.put(query, parsed));
    return tree;
  }

  /** The query's plan with its types and casts, before optimizing; empty if DuckDB gives none. */
  static Optional<SyntaxTree> bound(Session session, String query) {
    return serialize(session, "json_serialize_plan", query).map(SyntaxTree::new);
  }

  private static Optional<JsonNode> serialize(Session session, String function, String query) {
    String json =
        session
            .strings(
                "SELECT "
                    + function
                    + "("
                    + string(query)
                    + ", skip_null := true, skip_empty := true)")
            .get(0);
    try {
      JsonNode parsed = JSON.readTree(json);
      return parsed.path("error").asBoolean() ? Optional.empty() : Optional.of(parsed);
    } catch (JsonProcessingException tooDeep) {
      return Optional.empty();
    }
  }

  /** The dotted names of the tables and views that it reads. CTE names are not among them. */
  public Set<List<String>> tables() {
    Set<List<String>> tables = new LinkedHashSet<>();
    collect(root, Set.of(), tables);
    return tables;
  }

  /** What is wrong with the syntax of any statement, and where; empty if nothing is. */
  public static Optional<String> syntaxError(Session session, Statement statement) {
    return session
        .list(
            "SELECT tree->>'error_message', (tree->>'position')::INTEGER FROM (SELECT json_serialize_sql("
                + string(statement.text())
                + ") AS tree) WHERE (tree->>'error_type') = 'parser'",
            row ->
                statement.place(Math.min(row.getInt(2), statement.text().length()))
                    + ": Parser Error: "
                    + row.getString(1))
        .stream()
        .findFirst();
  }

  /** Every object in it. */
  public List<JsonNode> nodes() {
    List<JsonNode> nodes = new ArrayList<>(List.of(root));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.get(i).valueStream().filter(JsonNode::isContainerNode).forEach(nodes::add);
    }
    return nodes;
  }

  /** The dotted name in a node. */
  public static List<String> name(JsonNode node) {
    return node.path("qualified_name").path("path").valueStream().map(JsonNode::asText).toList();
  }

  /** Whether some SELECT in it has an expression without an alias that prints as {@code name}. */
  public boolean hasUnaliased(Session session, String name) {
    Optional<JsonNode> wanted =
        parse(session, "SELECT " + name).map(tree -> shape(tree.root.path("select_list").path(0)));
    return wanted.isPresent()
        && withDescendants(root)
            .flatMap(node -> node.path("select_list").valueStream())
            .anyMatch(
                expression ->
                    !expression.has("alias")
                        && !expression.path("class").asText().equals("COLUMN_REF")
                        && shape(expression).equals(wanted.get()));
  }

  private static Stream<JsonNode> withDescendants(JsonNode node) {
    return Stream.concat(Stream.of(node), node.valueStream().flatMap(SyntaxTree::withDescendants));
  }

  private static JsonNode shape(JsonNode expression) {
    JsonNode copy = expression.deepCopy();
    withDescendants(copy)
        .filter(JsonNode::isObject)
        .toList()
        .forEach(
            node -> ((ObjectNode) node).remove(List.of("query_location", "query_location_length")));
    return copy;
  }

  private static void collect(JsonNode node, Set<String> outerCtes, Set<List<String>> tables) {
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
      if (!mayBeCte || !ctes.contains(name.get(name.size() - 1).toLowerCase(Locale.ROOT))) {
        tables.add(name);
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
    more.add(name.toLowerCase(Locale.ROOT));
    return more;
  }
}
