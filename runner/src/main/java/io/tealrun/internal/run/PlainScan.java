package io.tealrun.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A query that only picks columns and rows of one Delta table or Parquet file, and may sort them.
 * It has no LIMIT, gives the same rows each time it runs in a session, and computes no column that
 * could fail. Whatever is not known to be harmless, such as a function or a view, disqualifies it.
 */
record PlainScan(boolean filtered) {
  private static final Set<String> CLAUSES =
      Set.of(
          "type",
          "cte_map",
          "select_list",
          "from_table",
          "where_clause",
          "modifiers",
          "aggregate_handling");
  private static final Set<String> REPEATABLE =
      Set.of(
          "STAR",
          "COLUMN_REF",
          "CONSTANT",
          "PARAMETER",
          "CAST",
          "TYPE",
          "COMPARISON",
          "BETWEEN",
          "CONJUNCTION",
          "OPERATOR");
  private static final Set<String> COLUMNS = Set.of("STAR", "COLUMN_REF");
  private static final Pattern ONE_PARQUET_FILE = Pattern.compile("(?i)[^*?\\[]+\\.parquet");

  static Optional<PlainScan> of(Statement query, LakehouseSession session, Lakehouse lakehouse) {
    SyntaxTree tree = new DuckParser(session.duckdb()).parse(query.text()).orElse(null);
    if (tree == null
        || !onlyPicks(tree.root())
        || !isStored(tree.root().path("from_table"), session, lakehouse)) {
      return Optional.empty();
    }
    JsonNode reader = tree.root().at("/from_table/function");
    return tree.root().findParents("class").stream()
            .allMatch(node -> node.equals(reader) || isRepeatable(node))
        ? Optional.of(new PlainScan(tree.root().has("where_clause")))
        : Optional.empty();
  }

  private static boolean onlyPicks(JsonNode select) {
    return select.properties().stream().allMatch(clause -> CLAUSES.contains(clause.getKey()))
        && select.path("cte_map").isEmpty()
        && select.path("aggregate_handling").asText().equals("STANDARD_HANDLING")
        && select
            .path("modifiers")
            .valueStream()
            .allMatch(modifier -> modifier.path("type").asText().equals("ORDER_MODIFIER"))
        && COLUMNS.containsAll(select.path("select_list").findValuesAsText("class"));
  }

  private static boolean isStored(JsonNode source, LakehouseSession session, Lakehouse lakehouse) {
    if (source.has("sample")) {
      return false;
    } else if (source.path("type").asText().equals("BASE_TABLE")) {
      List<String> name = SyntaxTree.name(source);
      return ONE_PARQUET_FILE.matcher(name.get(name.size() - 1)).matches()
          || lakehouse.name(name).flatMap(session.snapshots()::snapshot).isPresent();
    }
    String path = source.at("/function/arguments/0/expression/literal/text").asText();
    return switch (source.at("/function/function_name").asText()) {
      case "delta_scan" -> true;
      case "read_parquet" -> ONE_PARQUET_FILE.matcher(path).matches();
      default -> false;
    };
  }

  private static boolean isRepeatable(JsonNode node) {
    return REPEATABLE.contains(node.get("class").asText()) || node.path("is_operator").asBoolean();
  }
}
