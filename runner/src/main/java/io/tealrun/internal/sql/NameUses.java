package io.tealrun.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds how a statement uses one name, such as that of a column which a reader offers unasked. */
public record NameUses(Statement statement, String name) {
  /**
   * A reference to the column, from any qualifier to the name.
   *
   * @param namesResult whether it is a whole item of a select list, and so gives that its name
   */
  public record Column(int start, Token name, boolean namesResult) {}

  private static final String RESULT_NAME = "a name in the result";

  public boolean exist() {
    return statement.tokens().stream().anyMatch(this::isName);
  }

  /** Whether a dot follows it anywhere. */
  public boolean qualifiesAnother() {
    List<Token> tokens = statement.tokens();
    return IntStream.range(1, tokens.size())
        .anyMatch(i -> tokens.get(i).is(".") && isName(tokens.get(i - 1)));
  }

  /** Whether it is a key of a join's {@code USING}. */
  public boolean isJoinKey() {
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd()) {
      if (in.next().is("USING") && in.accept("(")) {
        do {
          if (in.dottedName().stream().anyMatch(name::equalsIgnoreCase)) {
            return true;
          }
        } while (in.accept(","));
      }
    }
    return false;
  }

  /** The references to such a column of the input, in the innermost query around an offset. */
  public List<Column> columnsAround(int offset, QueryParser parser) {
    List<Column> found = new ArrayList<>();
    for (Statement query : exist() ? enclosing(offset) : List.<Statement>of()) {
      Optional<SyntaxTree> tree = parser.parse(query.text());
      if (tree.isPresent()) {
        collect(
            tree.get().root(), "", tree.get().mapped(at -> at + query.offsetIn(statement)), found);
        break;
      }
    }
    return found;
  }

  /** The parts around an offset that may be queries, from the inside out. */
  private List<Statement> enclosing(int offset) {
    List<Token> tokens = statement.tokens();
    List<Statement> parts = new ArrayList<>();
    for (int open = statement.indexAt(offset) - 1; open >= 0; open--) {
      if (tokens.get(open).is("(")) {
        Token close = new TokenCursor(tokens.subList(open, tokens.size())).skip();
        if (close.offset() > offset) {
          parts.add(statement.slice(tokens.get(open).end(), close.offset()));
        }
      }
    }
    statement
        .parsed()
        .query()
        .filter(query -> statement.text().endsWith(query.text()))
        .ifPresent(parts::add);
    return parts;
  }

  private void collect(JsonNode node, String role, SyntaxTree tree, List<Column> found) {
    if (node.path("class").asText().equals("COLUMN_REF")) {
      var in = new TokenCursor(statement.tokens());
      in.moveTo(statement.indexAt(tree.startOf(node)));
      if (!role.equals(RESULT_NAME) && !in.dottedName().isEmpty() && isName(in.previous())) {
        found.add(
            new Column(
                tree.startOf(node),
                in.previous(),
                role.equals("select_list") && !node.has("alias")));
      }
    } else if (node.isArray()) {
      node.forEach(child -> collect(child, role, tree, found));
    } else if (!node.path("type").asText().equals("TABLE_FUNCTION")) {
      for (Map.Entry<String, JsonNode> child : node.properties()) {
        boolean sortsResult =
            child.getKey().equals("modifiers")
                ? resultHidesIt(node)
                : role.equals(RESULT_NAME) && !node.has("class");
        collect(child.getValue(), sortsResult ? RESULT_NAME : child.getKey(), tree, found);
      }
    }
  }

  /** Whether the bare name after ORDER BY means a column of the query's result. */
  private boolean resultHidesIt(JsonNode query) {
    return !query.has("select_list")
        || query
            .path("select_list")
            .valueStream()
            .anyMatch(column -> column.path("alias").asText().equalsIgnoreCase(name));
  }

  private boolean isName(Token token) {
    return token.isName() && token.unquoted().equalsIgnoreCase(name);
  }
}
