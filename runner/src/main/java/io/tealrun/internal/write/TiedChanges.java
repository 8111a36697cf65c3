package io.tealrun.internal.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds SQL that picks each key's latest change by its commit alone. An update's old and new row
 * have the same commit, so either may be picked, and the old one deletes the key.
 */
final class TiedChanges {
  private static final Pattern COMMIT = Pattern.compile("(?i)_commit_(version|timestamp)");
  private static final Pattern TYPE = Pattern.compile("(?i)_change_type");
  private static final Pattern ONLY_INSERTS =
      Pattern.compile("(?i)_change_type\"?\\s*=\\s*'insert'");
  private static final Set<String> PICKERS = Set.of("arg_max", "argmax", "max_by", "arg_max_null");

  private TiedChanges() {}

  static boolean arePickedBy(Statement query, Session duckdb) {
    return COMMIT.matcher(query.text()).find()
        && !ONLY_INSERTS.matcher(query.text()).find()
        && query.syntaxTree(new DuckParser(duckdb)).stream()
            .flatMap(tree -> orderings(tree.root(), query))
            .map(JsonNode::toString)
            .anyMatch(order -> COMMIT.matcher(order).find() && !TYPE.matcher(order).find());
  }

  /** A plain ORDER BY picks no row, so a query needs one of these words too. */
  private static Stream<JsonNode> orderings(JsonNode root, Statement query) {
    return Stream.concat(
        query.hasAny("OVER", "DISTINCT", "GROUP")
            ? root.findValues("orders").stream()
            : Stream.empty(),
        root.findParents("function_name").stream()
            .filter(call -> PICKERS.contains(call.path("function_name").asText())));
  }
}
