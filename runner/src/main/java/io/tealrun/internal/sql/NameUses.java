package io.tealrun.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds how a statement uses one name, such as that of a column which a reader offers unasked. */
public record NameUses(Statement statement, String name) {
  /**
   * A reference to the column, from any qualifier to the name.
   *
   * @param lends what it gives its name to
   */
  public record Column(int start, Token name, Lends lends) {}

  /** What takes its name from a column that stands by itself. */
  public enum Lends {
    NOTHING,
    /** It is a whole item of a select list. */
    RESULT_COLUMN,
    /** As {@link #RESULT_COLUMN} in a query without FROM, where an alias would hide it. */
    LATERAL_COLUMN,
    /** It is a whole argument of {@code struct_pack}. */
    STRUCT_FIELD
  }

  private static final String RESULT_NAME = "a name in the result";
  private static final String UNNAMED = "a query whose columns need no names";
  private static final String LATERAL = "the select list of a query without FROM";
  private static final String FIELD = "an argument of struct_pack";

  public boolean exist() {
    return statement.tokens().stream().anyMatch(this::isName);
  }

  public long count() {
    return statement.tokens().stream().filter(this::isName).count();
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

  /**
   * The references to such a column of the input, in the innermost query around an offset, or else
   * in the statement that changes a table.
   */
  public List<Column> columnsAround(int offset, QueryParser parser) {
    List<Column> found = new ArrayList<>();
    if (!exist()) {
      return found;
    }
    for (Statement query : enclosing(offset)) {
      Optional<SyntaxTree> tree = parser.parse(query.text());
      if (tree.isPresent()) {
        collect(
            tree.get().root(), "", tree.get().mapped(at -> at + query.offsetIn(statement)), found);
        return found;
      }
    }
    ParsedStatement parsed = statement.parsed().unexplained();
    if (parsed instanceof ParsedStatement.Change) {
      boolean merge = parsed instanceof ParsedStatement.Merge;
      statement
          .syntaxTree(parser)
          .ifPresent(tree -> collect(tree.root(), merge ? UNNAMED : "", tree, found));
      Set<Token> targets = targetColumns();
      found.removeIf(column -> targets.contains(column.name()));
    }
    return found;
  }

  /** The tokens that name the columns which a change assigns or returns. */
  private Set<Token> targetColumns() {
    Set<Token> targets = new HashSet<>();
    var in = new TokenCursor(statement.tokens());
    while (!in.atEnd()) {
      if (in.acceptAny("SET", ",")) {
        List<Token> target = in.skipTo("=", ",", "WHEN", "SET", "INSERT", "RETURNING");
        if (in.at("=") && statement.parsed().unexplained() instanceof ParsedStatement.Merge) {
          targets.addAll(target);
        }
      } else if (in.accept("THEN", "INSERT")) {
        targets.addAll(in.skipTo("VALUES", "WHEN"));
      } else if (in.accept("RETURNING")) {
        targets.addAll(in.skipTo());
      } else {
        in.skip();
      }
    }
    return targets;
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
    String kind = node.path("class").asText();
    if (kind.equals("COLUMN_REF")) {
      if (!role.equals(RESULT_NAME)) {
        addColumn(tree.startOf(node), node.has("alias") ? "" : role, found);
      }
    } else if (node.isArray()) {
      node.forEach(child -> collect(child, role, tree, found));
    } else if (node.path("type").asText().equals("TABLE_FUNCTION")) {
      collectLateral(node.path("function"), tree, found);
    } else {
      if (kind.equals("FUNCTION")) {
        addReceiver(tree.startOf(node), found);
      }
      for (Map.Entry<String, JsonNode> child : node.properties()) {
        if (!(kind.equals("LAMBDA") && child.getKey().equals("lhs"))) {
          collect(child.getValue(), roleOf(child.getKey(), node, role), tree, found);
        }
      }
    }
  }

  private String roleOf(String key, JsonNode parent, String parentRole) {
    if (key.equals("modifiers")) {
      return resultHidesIt(parent) ? RESULT_NAME : key;
    } else if (key.equals("subquery") && parent.has("class")) {
      return UNNAMED;
    } else if (parentRole.equals(UNNAMED)) {
      return key.equals("node") ? UNNAMED : "";
    } else if (parent.path("function_name").asText().equalsIgnoreCase("struct_pack")) {
      return FIELD;
    } else if (key.equals("select_list")
        && parent.at("/from_table/type").asText().equals("EMPTY")) {
      return LATERAL;
    }
    boolean passesOn = parentRole.equals(RESULT_NAME) || parentRole.equals(FIELD);
    return passesOn && !parent.has("class") ? parentRole : key;
  }

  /** A table function may be given columns of the items before it, but also names of its own. */
  private void collectLateral(JsonNode call, SyntaxTree tree, List<Column> found) {
    String function = Names.fold(call.path("function_name").asText());
    if (!FileArgument.readsFiles(function) && !function.startsWith("query")) {
      for (JsonNode argument : call.path("arguments")) {
        JsonNode value = argument.path("expression");
        boolean option = value.path("type").asText().equals("COMPARE_EQUAL");
        collect(option ? value.path("right") : value, "", tree, found);
      }
    }
  }

  private void addColumn(int start, String role, List<Column> found) {
    TokenCursor in = cursorAt(start);
    Lends lends = Lends.NOTHING;
    if (role.equals("select_list")) {
      lends = Lends.RESULT_COLUMN;
    } else if (role.equals(LATERAL)) {
      lends = Lends.LATERAL_COLUMN;
    } else if (role.equals(FIELD) && in.previous().isAny("(", ",")) {
      lends = Lends.STRUCT_FIELD;
    }
    if (!in.dottedName().isEmpty() && isName(in.previous())) {
      found.add(new Column(start, in.previous(), lends));
    }
  }

  /** The parser takes the column in {@code column.upper()} for the function's schema. */
  private void addReceiver(int start, List<Column> found) {
    TokenCursor in = cursorAt(start);
    if (in.dottedName().size() > 1 && in.at("(")) {
      Token receiver = statement.tokens().get(in.position() - 3);
      if (isName(receiver)) {
        found.add(new Column(start, receiver, Lends.NOTHING));
      }
    }
  }

  private TokenCursor cursorAt(int offset) {
    var in = new TokenCursor(statement.tokens());
    in.moveTo(statement.indexAt(offset));
    return in;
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
