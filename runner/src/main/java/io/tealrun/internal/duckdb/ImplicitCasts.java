package io.tealrun.internal.duckdb;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds where DuckDB would convert a text column to a number unasked, as in {@code code = 7}. */
public final class ImplicitCasts {
  private static final Pattern NUMBER =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL|FLOAT|DOUBLE");

  private ImplicitCasts() {}

  /** The dotted names of such columns in a query whose tables the session has. */
  public static Set<List<String>> textAsNumbers(Session session, String query) {
    var parser = new DuckParser(session);
    // A cast that nobody wrote has the place of its operand.
    Set<List<Long>> places =
        parser.plan(query).stream()
            .flatMap(plan -> plan.nodes().stream())
            .filter(ImplicitCasts::convertsTextToNumber)
            .map(ImplicitCasts::place)
            .collect(toSet());
    return parser.parse(query).stream()
        .flatMap(tree -> tree.root().findParents("column_names").stream())
        .filter(column -> places.contains(place(column)))
        .map(SyntaxTree::columnName)
        .collect(toSet());
  }

  private static boolean convertsTextToNumber(JsonNode node) {
    return node.path("type").asText().equals("OPERATOR_CAST")
        && node.at("/arguments/0/id").asText().equals("VARCHAR")
        && NUMBER.matcher(node.at("/return_type/id").asText()).matches();
  }

  private static List<Long> place(JsonNode node) {
    return List.of(
        node.path("query_location").asLong(), node.path("query_location_length").asLong());
  }
}
