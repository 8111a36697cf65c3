package io.tealrun.internal.sql;

import static io.tealrun.internal.sql.TokenTree.at;
import static io.tealrun.internal.sql.TokenTree.words;

import java.util.List;
import java.util.Set;

/** Tells from their tokens which expressions DuckDB takes for constants. */
final class Constants {
  private static final Set<String> CONSTANT_WORDS = words("true false null as");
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
}
