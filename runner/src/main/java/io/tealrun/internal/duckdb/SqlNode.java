package io.tealrun.internal.duckdb;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Tokenizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A token, or all that is inside a pair of brackets or between CASE and END.
 *
 * @param text in lower case; for a group, what opens it
 */
record SqlNode(Type type, String text, List<SqlNode> children) {
  enum Type {
    WORD,
    /** Quoted or after a dot, and so never a keyword. */
    NAME,
    LITERAL,
    SYMBOL,
    GROUP
  }

  private static final int MAX_DEPTH = 200;
  private static final Set<String> LONG_OPERATORS =
      Set.of("::", ":=", "=>", "->", "->>", "<<", ">>", "<=", ">=", "<>", "!=", "==");
  private static final SqlNode NONE = new SqlNode(Type.SYMBOL, "", List.of());

  boolean is(String syntax) {
    return type != Type.NAME && text.equals(syntax);
  }

  boolean isAny(Set<String> syntax) {
    return type != Type.NAME && syntax.contains(text);
  }

  boolean isName() {
    return type == Type.WORD || type == Type.NAME;
  }

  /** The first such node from {@code start} on, or the end. */
  static int find(List<SqlNode> nodes, int start, Predicate<SqlNode> wanted) {
    int i = start;
    while (i < nodes.size() && !wanted.test(nodes.get(i))) {
      i++;
    }
    return i;
  }

  /** Beyond either end there is a node that matches nothing. */
  static SqlNode at(List<SqlNode> nodes, int i) {
    return i >= 0 && i < nodes.size() ? nodes.get(i) : SqlNode.NONE;
  }

  /** The outermost nodes of some SQL. Throws if its quotes or brackets do not pair up. */
  static List<SqlNode> parse(String sql) {
    Deque<List<SqlNode>> outer = new ArrayDeque<>();
    List<SqlNode> nodes = new ArrayList<>();
    int lastEnd = -1;
    for (Token token : Tokenizer.significant("SQL", sql)) {
      SqlNode last = at(nodes, nodes.size() - 1);
      SqlNode node = leaf(token, last.is("."));
      if (node.is("(") || node.is("[") || node.is("{") || node.is("case")) {
        var group = new SqlNode(SqlNode.Type.GROUP, node.text(), new ArrayList<>());
        nodes.add(group);
        outer.push(nodes);
        nodes = group.children();
      } else if (node.is(")") || node.is("]") || node.is("}") || closesCase(node, outer)) {
        if (outer.isEmpty()) {
          throw new TealrunException("A bracket was never opened.");
        }
        nodes = outer.pop();
      } else if (node.type() == SqlNode.Type.SYMBOL
          && token.offset() == lastEnd
          && LONG_OPERATORS.contains(last.text() + node.text())) {
        nodes.set(nodes.size() - 1, new SqlNode(node.type(), last.text() + node.text(), List.of()));
      } else {
        nodes.add(node);
      }
      if (outer.size() > MAX_DEPTH) {
        throw new TealrunException("Brackets are nested too deeply.");
      }
      lastEnd = token.end();
    }
    if (!outer.isEmpty()) {
      throw new TealrunException("A bracket is never closed.");
    }
    return nodes;
  }

  private static boolean closesCase(SqlNode node, Deque<List<SqlNode>> outer) {
    List<SqlNode> parent = outer.peek();
    return node.is("end") && parent != null && parent.get(parent.size() - 1).is("case");
  }

  private static SqlNode leaf(Token token, boolean afterDot) {
    SqlNode.Type type =
        switch (token.kind()) {
          case WORD -> afterDot ? SqlNode.Type.NAME : SqlNode.Type.WORD;
          case QUOTED_NAME -> SqlNode.Type.NAME;
          case SYMBOL -> SqlNode.Type.SYMBOL;
          default -> SqlNode.Type.LITERAL;
        };
    String text = token.isName() ? token.unquoted().toLowerCase(Locale.ROOT) : token.text();
    return new SqlNode(type, text, List.of());
  }
}
