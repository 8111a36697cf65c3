package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.BarePaths;
import io.tealrun.internal.sql.RowStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.util.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * The source of a MERGE statement. It is read once into a table, so that every clause sees the same
 * rows.
 */
record MergeSource(String alias, List<Column> columns) {
  private static final String TABLE = "tealrun__source";

  static MergeSource keep(LakehouseSession session, RowStatement merge) {
    Statement query = merge.query("FROM " + merge.source().orElseThrow());
    Session duckdb = session.duckdb();
    JsonNode item =
        query
            .syntaxTree(new DuckParser(duckdb))
            .map(tree -> tree.root().path("from_table"))
            .orElseGet(Json::object);
    if (item.path("type").asText().equals("JOIN")) {
      throw new QueryException(
          query.place()
              + ": Put the source of this MERGE in a subquery, as in USING (SELECT …) AS s.");
    }
    session.followUp(query, sql -> duckdb.keep("CREATE TEMP TABLE " + TABLE + " AS " + sql));
    return new MergeSource(aliasOf(item, query), duckdb.describe("FROM " + TABLE));
  }

  private static String aliasOf(JsonNode item, Statement query) {
    List<String> name = SyntaxTree.name(item.has("function") ? item.get("function") : item);
    if (item.has("alias")) {
      return item.get("alias").asText();
    } else if (!name.isEmpty()) {
      // DuckDB calls a file by its name without folders and extensions.
      String last = name.get(name.size() - 1);
      return BarePaths.functionFor(last).isPresent() ? last.replaceAll(".*/|\\..*", "") : last;
    }
    Token last = query.tokens().get(query.tokens().size() - 1);
    return last.isName() ? last.unquoted() : "unnamed_subquery";
  }

  /** As an item of a FROM clause. */
  String sql() {
    return TABLE + " AS " + identifier(alias);
  }

  /** The rows of a view of the target that could meet the MERGE's condition. */
  String candidates(Session duckdb, RowStatement merge, Struct schema, String view) {
    Map<Field, String> keys = new LinkedHashMap<>();
    JsonNode join =
        merge
            .parsed()
            .statement()
            .withText("FROM a JOIN b " + merge.condition())
            .syntaxTree(new DuckParser(duckdb))
            .map(tree -> tree.root().path("from_table"))
            .orElseGet(Json::object);
    BiConsumer<List<String>, List<String>> pair =
        (ofTarget, ofSource) ->
            columnOf(merge.alias(), ofTarget)
                .flatMap(schema::field)
                .ifPresent(
                    key ->
                        columnOf(alias, ofSource)
                            .flatMap(this::column)
                            .filter(column -> KeyRange.suits(key, column.type()))
                            .ifPresent(column -> keys.putIfAbsent(key, column.name())));
    join.path("using_columns")
        .forEach(name -> pair.accept(List.of(name.asText()), List.of(name.asText())));
    for (JsonNode term : terms(join.path("condition"))) {
      if (term.path("type").asText().equals("COMPARE_EQUAL")) {
        List<String> left = SyntaxTree.columnName(term.path("left"));
        List<String> right = SyntaxTree.columnName(term.path("right"));
        pair.accept(left, right);
        pair.accept(right, left);
      }
    }
    if (keys.keySet().stream().anyMatch(key -> key.type() == Primitive.STRING)
        && isCollated(duckdb)) {
      keys.keySet().removeIf(key -> key.type() == Primitive.STRING);
    }
    KeyRange range = new KeyRange.Bounds(keys).in(duckdb, TABLE);
    // Without bounds every row is a candidate, unless the source is empty.
    return range.columns().isEmpty() && !duckdb.hasRows("SELECT 1 FROM " + TABLE)
        ? "(FROM " + view + " WHERE false)"
        : range.rowsOf(view);
  }

  private static List<JsonNode> terms(JsonNode condition) {
    return condition.path("type").asText().equals("CONJUNCTION_AND")
        ? condition.path("children").valueStream().flatMap(term -> terms(term).stream()).toList()
        : List.of(condition);
  }

  /** A bare name that both sides have is ambiguous, and DuckDB has refused it. */
  private static Optional<String> columnOf(String table, List<String> name) {
    return name.size() == 1 || (name.size() == 2 && name.get(0).equalsIgnoreCase(table))
        ? Optional.of(name.get(name.size() - 1))
        : Optional.empty();
  }

  private Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Under a collation, texts match that lie outside each other's bounds. */
  private static boolean isCollated(Session duckdb) {
    return duckdb
        .strings("SELECT sql FROM duckdb_tables() WHERE temporary AND table_name = '" + TABLE + "'")
        .stream()
        .anyMatch(definition -> definition.contains("COLLATE"));
  }
}
