package io.tealrun.internal.sql;

import static io.tealrun.internal.sql.TokenTree.at;
import static io.tealrun.internal.sql.TokenTree.clauseEnd;
import static io.tealrun.internal.sql.TokenTree.find;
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
  /** Each value in the brackets after one of these is a key of its own. */
  private static final Set<String> KEY_LISTS = words("rollup cube sets row");

  private final List<List<TokenTree>> keys = new ArrayList<>();

  /** The selected items that may be constants. */
  private final List<Item> constants = new ArrayList<>();

  /** All the other tokens, which could use the alias of a constant. */
  private final List<TokenTree> rest = new ArrayList<>();

  private ConstantKeys(List<TokenTree> nodes) {
    // A keyword may be an alias, so only GROUP BY and ORDER BY are trusted to end a select list.
    String clause = "";
    for (int start = 0, end; start < nodes.size(); start = end) {
      end = clauseEnd(nodes, start + 1);
      TokenTree first = nodes.get(start);
      boolean by = at(nodes, start + 1).is("by") && (first.is("group") || first.is("order"));
      boolean startsList = by || first.is("select");
      if (startsList) {
        clause = first.text();
      }
      if (startsList || first.is(",")) {
        add(clause, nodes.subList(start + (by ? 2 : 1), end));
      } else {
        rest.addAll(nodes.subList(start, end));
      }
    }
  }

  private void add(String clause, List<TokenTree> entry) {
    Optional<Item> constant = clause.equals("select") ? Item.ifConstant(entry) : Optional.empty();
    constant.ifPresentOrElse(constants::add, () -> rest.addAll(entry));
    if (clause.equals("group") && !(entry.size() == 1 && entry.get(0).is("all"))) {
      keys.add(entry);
    }
  }

  /** Whether a query may group by a constant. Its subqueries are not looked into. */
  static boolean mayBeIn(List<TokenTree> nodes) {
    return nodes.stream().anyMatch(node -> node.is("group"))
        && new ConstantKeys(nodes).mayHaveConstantKey();
  }

  private boolean mayHaveConstantKey() {
    return keys.stream()
            .anyMatch(key -> isPosition(key) ? !constants.isEmpty() : mayBeConstant(key))
        || (!keys.isEmpty() && mayUseAliasOfConstant());
  }

  private static boolean isPosition(List<TokenTree> key) {
    return key.size() == 1
        && key.get(0).type() == TokenTree.Type.LITERAL
        && key.get(0).text().matches("\\d+");
  }

  private static boolean mayBeConstant(List<TokenTree> key) {
    // In x.row(y), what stands before the dot is in the list too.
    if (key.stream()
        .anyMatch(node -> node.type() == TokenTree.Type.NAME && node.text().equals("row"))) {
      return true;
    }
    // What follows a list of keys, such as WITH DATA, is no part of it.
    int bracket = find(key, 0, node -> node.is("("));
    boolean isList =
        bracket < key.size() && (bracket == 0 || KEY_LISTS.contains(key.get(bracket - 1).text()));
    if (!isList) {
      return !RowValues.areIn(key);
    }
    List<TokenTree> list = key.get(bracket).children();
    for (int start = 0, end; start < list.size(); start = end + 1) {
      end = find(list, start, node -> node.is(","));
      if (mayBeConstant(list.subList(start, end))) {
        return true;
      }
    }
    return false;
  }

  private boolean mayUseAliasOfConstant() {
    Set<String> used = leaves(rest).map(TokenTree::text).collect(toSet());
    return constants.stream().anyMatch(item -> item.alias().map(used::contains).orElse(true));
  }

  private static Stream<TokenTree> leaves(List<TokenTree> nodes) {
    return nodes.stream()
        .flatMap(
            node ->
                node.type() == TokenTree.Type.GROUP ? leaves(node.children()) : Stream.of(node));
  }

  /**
   * An item of a select list that may be a constant.
   *
   * @param alias empty if it has none, or one that is not plainly a name
   */
  private record Item(Optional<String> alias) {
    private static final Item UNNAMED = new Item(Optional.empty());

    static Optional<Item> ifConstant(List<TokenTree> nodes) {
      int start = at(nodes, 0).is("distinct") || at(nodes, 0).is("all") ? 1 : 0;
      int last = nodes.size() - 1;
      if (mayReplaceColumns(nodes)) {
        return Optional.of(UNNAMED);
      } else if (at(nodes, start + 1).is(":")) {
        return withValue(nodes.subList(start + 2, nodes.size()), nameOf(nodes.get(start)));
      }
      boolean aliased =
          last > start
              && nodes.get(last).isName()
              && nodes.get(last - 1).type() != TokenTree.Type.SYMBOL;
      return aliased
          ? withValue(nodes.subList(start, last), nameOf(nodes.get(last)))
          : withValue(nodes.subList(start, nodes.size()), Optional.empty());
    }

    private static Optional<Item> withValue(List<TokenTree> value, Optional<String> alias) {
      return RowValues.areIn(value) ? Optional.empty() : Optional.of(new Item(alias));
    }

    private static Optional<String> nameOf(TokenTree node) {
      // Where a keyword is the alias, the item is cut short after its AS.
      return node.isName() && !node.is("as") ? Optional.of(node.text()) : Optional.empty();
    }

    /** A star's REPLACE may select constants among the columns. */
    private static boolean mayReplaceColumns(List<TokenTree> nodes) {
      return leaves(nodes).anyMatch(node -> node.is("*"))
          && leaves(nodes).anyMatch(node -> node.is("replace"));
    }
  }
}
