package io.tealrun.internal.write;

import com.fasterxml.jackson.databind.JsonNode;
import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.QueryParser;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.SyntaxTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fits the conditions of a write to the strings of a table that Spark made, so that it does not
 * change other rows than Spark would.
 */
final class SparkStrings {
  /** Makes a predicate a query. Binding it parses the same text, so DuckDB is asked once. */
  static final String QUERY_START = "FROM " + RowChecks.RESULT + " WHERE ";

  private SparkStrings() {}

  /**
   * The predicate, with the literals that it compares to a CHAR(n) column padded as that column's
   * values are. A collated column is refused, unless the predicate gives it a collation itself.
   */
  static Statement inPredicate(Struct schema, Statement where, QueryParser parser) {
    Statement query = where.withText(QUERY_START + where.text());
    return fit(name -> field(schema, name), query, where.place() + ": where", parser)
        .from(QUERY_START.length());
  }

  /** As {@link #inPredicate}, for a statement that calls its table {@code alias}. */
  static Statement inStatement(
      Struct schema, Statement statement, String alias, QueryParser parser) {
    boolean isOrdinary =
        schema.allFields().allMatch(field -> field.equals(field.withPlainStrings()));
    return isOrdinary
        ? statement
        : fit(
            name ->
                name.size() < 2
                        || name.get(0).equalsIgnoreCase(alias)
                        || schema.field(name.get(0)).isPresent()
                    ? field(schema, name)
                    : null,
            statement,
            statement.place() + ": The statement",
            parser);
  }

  private static Statement fit(
      Function<List<String>, @Nullable Field> columns,
      Statement query,
      String subject,
      QueryParser parser) {
    SyntaxTree tree = query.syntaxTree(parser).orElse(null);
    if (tree == null) {
      return query; // Binding it reports the syntax error.
    }
    Set<JsonNode> collated = new HashSet<>();
    Map<JsonNode, BoundedString> literals = new HashMap<>();
    for (JsonNode node : tree.nodes()) {
      node.path("using_columns")
          .valueStream()
          .map(name -> columns.apply(List.of(name.asText())))
          .filter(Objects::nonNull)
          .forEach(
              key ->
                  Collations.checkComparable(key, subject, "Join with ON, and say COLLATE there."));
      Field field = columns.apply(columnUsedBy(node));
      if (node.has("collation")) {
        collated.add(node.path("child"));
      } else if (field != null && !collated.contains(node)) {
        Collations.checkComparable(
            field, subject, "Say how to compare it, as in " + field.name() + " COLLATE NOCASE.");
      }
      for (List<JsonNode> operands : comparisons(node)) {
        Field column = columns.apply(SyntaxTree.columnName(operands.get(0)));
        if (column != null
            && column.declaredType() instanceof BoundedString type
            && type.padded()) {
          operands.forEach(
              operand ->
                  literals.put(operand.has("try_cast") ? operand.path("child") : operand, type));
        }
      }
    }
    var edits = new Edits(query);
    literals.forEach(
        (literal, type) -> {
          if (literal.at("/literal/kind").asText().equals("STRING")) {
            String text = literal.at("/literal/text").asText().replaceFirst(" +$", "");
            edits.replace(tree.startOf(literal), tree.endOf(literal), Quote.string(type.pad(text)));
          }
        });
    return edits.apply();
  }

  /** The name in a column reference, or before a chained call such as {@code city.lower()}. */
  private static List<String> columnUsedBy(JsonNode node) {
    List<String> call = node.has("function_name") ? SyntaxTree.name(node) : List.of();
    return call.isEmpty() ? SyntaxTree.columnName(node) : call.subList(0, call.size() - 1);
  }

  /** The column or struct field that a dotted name means, after any table's name. */
  private static @Nullable Field field(Struct schema, List<String> name) {
    Field field = null;
    for (String part : name) {
      if (field == null) {
        field =
            schema.field(part).map(column -> column.withType(column.declaredType())).orElse(null);
      } else if (field.type() instanceof Struct struct) {
        field = struct.field(part).orElse(field);
      }
    }
    return field;
  }

  /** The operands of a comparison, BETWEEN or IN, first the one that is set against the others. */
  private static List<List<JsonNode>> comparisons(JsonNode node) {
    if (node.path("class").asText().equals("COMPARISON")) {
      return List.of(
          List.of(node.path("left"), node.path("right")),
          List.of(node.path("right"), node.path("left")));
    } else if (node.path("class").asText().equals("BETWEEN")) {
      return List.of(List.of(node.path("input"), node.path("lower"), node.path("upper")));
    } else if (node.path("type").asText().matches("COMPARE_(NOT_)?IN")) {
      return List.of(node.path("children").valueStream().toList());
    } else if (node.path("function_name").asText().equals("contains")
        && node.at("/arguments/0/expression/function_name").asText().equals("list_value")) {
      // This is how the parser spells IN with a list in square brackets.
      List<JsonNode> operands = new ArrayList<>(List.of(node.at("/arguments/1/expression")));
      node.at("/arguments/0/expression/arguments")
          .forEach(item -> operands.add(item.path("expression")));
      return List.of(operands);
    }
    return List.of();
  }
}
