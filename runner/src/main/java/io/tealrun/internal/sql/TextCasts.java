package io.tealrun.internal.sql;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the columns that a statement wants only as text, as {@code SELECT code::VARCHAR} does. */
public final class TextCasts {
  private static final String[] TEXT_TYPES = {"VARCHAR", "TEXT", "STRING"};

  private TextCasts() {}

  /** Their names in lower case. A star may use any column as it is, so then there are none. */
  public static List<String> in(Statement statement) {
    List<Token> tokens = statement.tokens();
    Set<String> cast = new TreeSet<>();
    Set<String> used = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = Token.at(tokens, i - 1);
      if (token.is("*") && before.isAny("SELECT", "DISTINCT", ",", ".")) {
        return List.of();
      } else if (token.isName() && !before.is("AS")) {
        (isCastToText(tokens, i) ? cast : used).add(Names.fold(token.unquoted()));
      }
    }
    cast.removeAll(used);
    return List.copyOf(cast);
  }

  private static boolean isCastToText(List<Token> tokens, int name) {
    Token after = Token.at(tokens, name + 1);
    if (after.is(":") && Token.at(tokens, name + 2).is(":")) {
      return Token.at(tokens, name + 3).isAny(TEXT_TYPES);
    }
    return after.is("AS")
        && Token.at(tokens, name + 2).isAny(TEXT_TYPES)
        && Token.at(tokens, name - 2).is("CAST");
  }
}
