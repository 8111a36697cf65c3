package io.tealrun.internal.sql;

import io.tealrun.TealrunException;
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
record TokenTree(Type type, String text, List<TokenTree> children) {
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
  private static final Set<String> CLAUSE_STARTS =
      words(
          """
          , select from where group having window qualify order limit offset fetch union except
          intersect returning using tablesample on join inner cross natural positional left right
          full semi anti asof unpivot""");

  private static final TokenTree NONE = new TokenTree(Type.SYMBOL, "", List.of());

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
  static int find(List<TokenTree> nodes, int start, Predicate<TokenTree> wanted) {
    int i = start;
    while (i < nodes.size() && !wanted.test(nodes.get(i))) {
      i++;
    }
    return i;
  }

  /** Beyond either end there is a node that matches nothing. */
  static TokenTree at(List<TokenTree> nodes, int i) {
    return i >= 0 && i < nodes.size() ? nodes.get(i) : NONE;
  }

  /** Where the next clause, or the next item of a list, starts. */
  static int clauseEnd(List<TokenTree> nodes, int start) {
    int end = start;
    while (end < nodes.size() && !startsClause(nodes, end)) {
      end++;
    }
    return end;
  }

  static boolean startsClause(List<TokenTree> nodes, int i) {
    TokenTree node = nodes.get(i);
    boolean call = (node.is("left") || node.is("right")) && at(nodes, i + 1).is("(");
    boolean operator = node.is("from") && at(nodes, i - 1).is("distinct");
    return node.isAny(CLAUSE_STARTS) && !call && !operator;
  }

  /** The parts of a condition between its ANDs and ORs, also those in brackets. */
  static List<List<TokenTree>> terms(List<TokenTree> condition) {
    List<List<TokenTree>> terms = new ArrayList<>();
    for (int start = 0, end; start <= condition.size(); start = end + 1) {
      end = termEnd(condition, start);
      List<TokenTree> inside = at(condition, start).children();
      boolean bracketed =
          end == start + 1 && condition.get(start).is("(") && clauseEnd(inside, 0) == inside.size();
      terms.addAll(bracketed ? terms(inside) : List.of(condition.subList(start, end)));
    }
    return terms;
  }

  private static int termEnd(List<TokenTree> condition, int start) {
    boolean inBetween = false;
    for (int i = start; i < condition.size(); i++) {
      TokenTree node = condition.get(i);
      if (node.is("between") || (inBetween && node.is("and"))) {
        inBetween = node.is("between");
      } else if (node.is("and") || node.is("or")) {
        return i;
      }
    }
    return condition.size();
  }

  static Set<String> words(String text) {
    return Set.copyOf(List.of(text.split("\\s+")));
  }

  /** The outermost nodes of some SQL. Throws if its quotes or brackets do not pair up. */
  static List<TokenTree> parse(String sql) {
    Deque<List<TokenTree>> outer = new ArrayDeque<>();
    List<TokenTree> nodes = new ArrayList<>();
    int lastEnd = -1;
    for (Token token : Tokenizer.significant("SQL", sql)) {
      TokenTree last = at(nodes, nodes.size() - 1);
      TokenTree node = leaf(token, last.is("."));
      if (node.is("(") || node.is("[") || node.is("{") || node.is("case")) {
        var group = new TokenTree(Type.GROUP, node.text(), new ArrayList<>());
        nodes.add(group);
        outer.push(nodes);
        nodes = group.children();
      } else if (node.is(")") || node.is("]") || node.is("}") || closesCase(node, outer)) {
        if (outer.isEmpty()) {
          throw new TealrunException("A bracket was never opened.");
        }
        nodes = outer.pop();
      } else if (node.type() == Type.SYMBOL
          && token.offset() == lastEnd
          && LONG_OPERATORS.contains(last.text() + node.text())) {
        nodes.set(
            nodes.size() - 1, new TokenTree(node.type(), last.text() + node.text(), List.of()));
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

  private static boolean closesCase(TokenTree node, Deque<List<TokenTree>> outer) {
    List<TokenTree> parent = outer.peek();
    return node.is("end") && parent != null && parent.get(parent.size() - 1).is("case");
  }

  private static TokenTree leaf(Token token, boolean afterDot) {
    Type type =
        switch (token.kind()) {
          case WORD -> afterDot ? Type.NAME : Type.WORD;
          case QUOTED_NAME -> Type.NAME;
          case SYMBOL -> Type.SYMBOL;
          default -> Type.LITERAL;
        };
    String text = token.isName() ? token.unquoted().toLowerCase(Locale.ROOT) : token.text();
    return new TokenTree(type, text, List.of());
  }
}
