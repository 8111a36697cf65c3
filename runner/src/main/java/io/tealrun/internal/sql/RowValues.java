package io.tealrun.internal.sql;

import static io.tealrun.internal.sql.TokenTree.at;
import static io.tealrun.internal.sql.TokenTree.find;
import static io.tealrun.internal.sql.TokenTree.words;

import java.util.List;
import java.util.Set;

/**
 * Tells from their tokens which expressions cannot be another spelling of one of the {@link
 * Constants}, because they name a column or have a subquery.
 */
final class RowValues {
  private static final Set<String> OPERATORS = words(", + - * / % | = <> != < <= > >=");
  private static final Set<String> BEFORE_OPERAND = words("distinct from when then else and or");
  private static final Set<String> AFTER_OPERAND =
      words(":: as is in between like ilike when then else and or");
  private static final Set<String> KEYWORDS = words("true false null not all interval");
  private static final Set<String> QUERY_STARTS = words("select from with values");

  private RowValues() {}

  /** Whether there is a column, a count, a window or a subquery in an expression. */
  static boolean areIn(List<TokenTree> nodes) {
    // A type's name, and the names in its brackets, look like columns.
    int firstType = find(nodes, 0, node -> node.is("::") || node.is("as"));
    for (int i = 0; i < firstType; i++) {
      boolean window = nodes.get(i).is("over") && at(nodes, i - 1).is("(");
      if (window || isColumn(nodes, i) || areInGroup(nodes, i)) {
        return true;
      }
    }
    return false;
  }

  private static boolean areInGroup(List<TokenTree> nodes, int i) {
    TokenTree group = nodes.get(i);
    boolean ofTypedLiteral = at(nodes, i + 1).type() == TokenTree.Type.LITERAL;
    return group.type() == TokenTree.Type.GROUP
        && !ofTypedLiteral
        && (at(nodes, i - 1).is("count")
            || at(group.children(), 0).isAny(QUERY_STARTS)
            || areIn(group.children()));
  }

  /** Whether a name, which may have dots, starts there and is a whole operand. */
  private static boolean isColumn(List<TokenTree> nodes, int start) {
    int end = start + 1;
    while (at(nodes, end).is(".") && at(nodes, end + 1).isName()) {
      end += 2;
    }
    TokenTree name = nodes.get(start);
    TokenTree before = at(nodes, start - 1);
    TokenTree after = at(nodes, end);
    return name.isName()
        && !(name.isAny(KEYWORDS) || name.isAny(BEFORE_OPERAND))
        && (start == 0 || before.isAny(OPERATORS) || before.isAny(BEFORE_OPERAND))
        && (end == nodes.size() || after.isAny(OPERATORS) || after.isAny(AFTER_OPERAND));
  }
}
