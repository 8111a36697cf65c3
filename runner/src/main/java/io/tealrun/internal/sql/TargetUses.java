package io.tealrun.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;

/** Finds the ways in which SQL that changes rows names its target, other than by plain columns. */
public final class TargetUses {
  private TargetUses() {}

  /**
   * The statement with {@code t.a} for {@code dbo.t.a}, as an alias has no schema. If anything else
   * in it is called {@code t}, it is left for DuckDB to refuse.
   */
  public static Statement withoutSchema(Statement statement, String schema, String table) {
    List<Token> tokens = statement.tokens();
    var edits = new Edits(statement);
    int others = 0;
    for (int i = 0; i < tokens.size(); i++) {
      if (!isNamed(tokens.get(i), table)) {
        continue;
      }
      if (Token.at(tokens, i + 1).is(".")
          && Token.at(tokens, i - 1).is(".")
          && isNamed(Token.at(tokens, i - 2), schema)
          && !Token.at(tokens, i - 3).is(".")) {
        edits.replace(tokens.get(i - 2).offset(), tokens.get(i).offset(), " ");
      } else if (!Token.at(tokens, i + 1).is(".")) {
        others++;
      }
    }
    return others == 1 ? edits.apply() : statement;
  }

  /** As {@link #withoutSchema}, for the source of a MERGE, which is kept under an alias too. */
  public static Statement withoutSourceSchema(Statement statement) {
    RowStatement parts = RowStatement.of(statement);
    if (!parts.isMerge()) {
      return statement;
    }
    var source = new TokenCursor(statement.withText(parts.source().orElseThrow()).tokens());
    List<String> name = source.dottedName();
    return name.size() == 2 && source.atEnd()
        ? withoutSchema(statement, name.get(0), name.get(1))
        : statement;
  }

  private static boolean isNamed(Token token, String name) {
    return token.isName() && token.unquoted().equalsIgnoreCase(name);
  }

  /** Whether it may use a row of the target as one value, as {@code hash(t)} does. */
  public static boolean includeWholeRow(RowStatement statement, QueryParser parser) {
    return statement
        .parsed()
        .statement()
        .syntaxTree(parser)
        .map(tree -> tree.nodes().stream().anyMatch(node -> isWholeRow(node, statement.alias())))
        .orElse(true);
  }

  /** Whether it has a column such as {@code #2}, other than in a query of its own. */
  public static boolean includePosition(Statement statement, QueryParser parser) {
    return includeOutsideSubqueries(
        statement, parser, node -> node.path("class").asText().equals("POSITIONAL_REFERENCE"));
  }

  /** Whether it has {@code COLUMNS(…)}, other than in a query of its own. */
  public static boolean includeColumnsExpression(Statement statement, QueryParser parser) {
    return includeOutsideSubqueries(statement, parser, node -> node.path("columns").booleanValue());
  }

  private static boolean includeOutsideSubqueries(
      Statement statement, QueryParser parser, Predicate<JsonNode> wanted) {
    return statement.syntaxTree(parser).filter(tree -> holds(tree.root(), wanted)).isPresent();
  }

  private static boolean holds(JsonNode node, Predicate<JsonNode> wanted) {
    return wanted.test(node)
        || node.valueStream()
            .filter(child -> !child.path("type").asText().equals("SELECT_NODE"))
            .anyMatch(child -> holds(child, wanted));
  }

  private static boolean isWholeRow(JsonNode node, String alias) {
    List<String> call = node.has("function_name") ? SyntaxTree.name(node) : List.of();
    List<String> name =
        call.isEmpty() ? SyntaxTree.columnName(node) : call.subList(0, call.size() - 1);
    return Names.key(name).equals(Names.fold(alias))
        || node.path("relation_name").asText().equalsIgnoreCase(alias);
  }
}
