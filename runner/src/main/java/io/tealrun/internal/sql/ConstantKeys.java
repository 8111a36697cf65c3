package io.tealrun.internal.sql;

import static io.tealrun.internal.sql.Constants.isConstant;
import static io.tealrun.internal.sql.TokenTree.at;
import static io.tealrun.internal.sql.TokenTree.clauseEnd;
import static io.tealrun.internal.sql.TokenTree.words;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells from its tokens whether a query may group by a constant, whose every later mention DuckDB
 * then takes for a column. A key can spell the constant out, or be the position or the alias of one
 * in the select list.
 */
final class ConstantKeys {
  private static final Set<String> GROUPINGS = words("rollup cube grouping");

  private final List<List<TokenTree>> keys = new ArrayList<>();
  private final List<Item> constants = new ArrayList<>();

  /** All that is not a selected constant, and so could use the alias of one. */
  private final List<TokenTree> rest = new ArrayList<>();

  private ConstantKeys(List<TokenTree> nodes) {
    // A keyword may be an alias, so only GROUP BY and ORDER BY are trusted to end a select list.
    TokenTree list = at(nodes, -1);
    for (int start = 0, end; start < nodes.size(); start = end) {
      end = clauseEnd(nodes, start + 1);
      TokenTree first = nodes.get(start);
      boolean by = at(nodes, start + 1).is("by") && (first.is("group") || first.is("order"));
      List<TokenTree> part = nodes.subList(start + (by ? 2 : 1), end);
      if (by || first.is("select")) {
        list = first;
      }
      boolean listed = by || first.is("select") || first.is(",");
      if (listed && list.is("select") && Item.of(part).mayBeConstant()) {
        constants.add(Item.of(part));
        continue;
      } else if (listed && list.is("group") && !at(part, 0).is("all")) {
        keys.add(part);
      }
      rest.addAll(nodes.subList(start, end));
    }
  }

  /** It is asked of one level of brackets, and not of the subqueries in it. */
  static boolean mayBeIn(List<TokenTree> nodes) {
    return nodes.stream().anyMatch(node -> node.is("group")) && new ConstantKeys(nodes).mayBeAny();
  }

  private boolean mayBeAny() {
    return keys.stream().anyMatch(ConstantKeys::isConstantKey)
        || (!keys.isEmpty() && !constants.isEmpty() && (mayBeByPosition() || mayBeByAlias()));
  }

  private boolean mayBeByPosition() {
    return keys.stream()
        .flatMap(ConstantKeys::leaves)
        .anyMatch(node -> node.type() == TokenTree.Type.LITERAL);
  }

  private boolean mayBeByAlias() {
    Set<String> used = leaves(rest).map(TokenTree::text).collect(toSet());
    return constants.stream().anyMatch(item -> item.alias().map(used::contains).orElse(true));
  }

  private static Stream<TokenTree> leaves(List<TokenTree> nodes) {
    return nodes.stream()
        .flatMap(
            node ->
                node.type() == TokenTree.Type.GROUP ? leaves(node.children()) : Stream.of(node));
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

  /**
   * An item of a select list.
   *
   * @param alias empty if it has none, or one that is not plainly a name
   */
  private record Item(List<TokenTree> value, Optional<String> alias) {
    static Item of(List<TokenTree> nodes) {
      int start = at(nodes, 0).is("distinct") || at(nodes, 0).is("all") ? 1 : 0;
      int last = nodes.size() - 1;
      if (at(nodes, start + 1).is(":")) {
        return new Item(nodes.subList(start + 2, nodes.size()), nameOf(nodes.get(start)));
      }
      boolean aliased =
          last > start
              && nodes.get(last).isName()
              && nodes.get(last - 1).type() != TokenTree.Type.SYMBOL;
      return aliased
          ? new Item(nodes.subList(start, last), nameOf(nodes.get(last)))
          : new Item(nodes.subList(start, nodes.size()), Optional.empty());
    }

    private static Optional<String> nameOf(TokenTree node) {
      // Where a keyword is the alias, the item is cut short after its AS.
      return node.isName() && !node.is("as") ? Optional.of(node.text()) : Optional.empty();
    }

    /** A star's REPLACE may select constants too. */
    boolean mayBeConstant() {
      return isConstant(value)
          || (value.stream().anyMatch(node -> node.is("*"))
              && value.stream().anyMatch(node -> node.is("replace")));
    }
  }
}
