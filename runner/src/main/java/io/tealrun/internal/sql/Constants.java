package io.tealrun.internal.sql;

import static io.tealrun.internal.sql.TokenTree.at;
import static io.tealrun.internal.sql.TokenTree.clauseEnd;
import static io.tealrun.internal.sql.TokenTree.words;

import java.util.List;
import java.util.Set;

/** Tells from their tokens which expressions DuckDB takes for constants. */
final class Constants {
  private static final Set<String> GROUPINGS = words("rollup cube grouping");

  private static final Set<String> CONSTANT_WORDS = words("true false null as current_date");
  private static final Set<String> CONSTANT_CALLS = words("cast try_cast date getvariable");
  private static final Set<String> TYPED_LITERALS =
      words("date time timestamp timestamptz interval");

  private Constants() {}

  static boolean isConstant(List<TokenTree> nodes) {
    for (int i = 0; i < nodes.size(); i++) {
      TokenTree node = nodes.get(i);
      boolean constant =
          switch (node.type()) {
            case LITERAL -> true;
            case SYMBOL -> !node.is("#"); // #2 is a column.
            case GROUP -> isConstant(node.children());
            case NAME -> false;
            case WORD -> isPartOfConstant(nodes, i);
          };
      if (!constant) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPartOfConstant(List<TokenTree> nodes, int word) {
    TokenTree next = at(nodes, word + 1);
    return nodes.get(word).isAny(CONSTANT_WORDS)
        || (nodes.get(word).isAny(CONSTANT_CALLS) && next.is("("))
        || at(nodes, word - 1).is("::")
        || at(nodes, word - 1).is("as")
        || (at(nodes, word - 2).is("interval")
            && at(nodes, word - 1).type() == TokenTree.Type.LITERAL)
        || (nodes.get(word).isAny(TYPED_LITERALS) && next.type() == TokenTree.Type.LITERAL);
  }

  /** Whether a query may group by a constant, whose every later mention is then a column. */
  static boolean mayGroupByConstant(List<TokenTree> nodes) {
    boolean groups = false;
    boolean constant = false;
    TokenTree clause = at(nodes, -1);
    for (int start = 0; start < nodes.size(); ) {
      clause = nodes.get(start).is(",") ? clause : nodes.get(start);
      int end = clauseEnd(nodes, start + 1);
      List<TokenTree> item = nodes.subList(start + 1, end);
      if (clause.is("group")) {
        groups |= !at(item, 1).is("all");
        constant |= isConstantKey(at(item, 0).is("by") ? item.subList(1, item.size()) : item);
      } else if (clause.is("select")) {
        constant |= isConstant(withoutAlias(item));
      }
      start = end;
    }
    return groups && constant;
  }

  private static boolean isConstantKey(List<TokenTree> key) {
    TokenTree last = at(key, key.size() - 1);
    if (last.is("(") && (key.size() == 1 || at(key, 0).isAny(GROUPINGS))) {
      return last.children().stream()
              .anyMatch(
                  node -> node.type() == TokenTree.Type.LITERAL || isConstantKey(List.of(node)))
          || isConstant(key);
    }
    return !(key.size() == 1 && (last.is(",") || last.text().matches("\\d+"))) && isConstant(key);
  }

  private static List<TokenTree> withoutAlias(List<TokenTree> item) {
    int start = at(item, 0).is("distinct") || at(item, 0).is("all") ? 1 : 0;
    start += at(item, start + 1).is(":") ? 2 : 0;
    TokenTree before = at(item, item.size() - 2);
    boolean aliased =
        item.size() - start > 1
            && at(item, item.size() - 1).isName()
            && before.type() != TokenTree.Type.SYMBOL;
    return item.subList(start, item.size() - (aliased ? 1 : 0));
  }
}
