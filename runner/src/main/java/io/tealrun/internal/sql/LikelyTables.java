package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Guesses from the words around them which tokens start a table, for want of a syntax tree. */
final class LikelyTables {
  /** Besides those that start a query. */
  private static final Set<String> BEFORE_TABLE = Set.of("JOIN", "LATERAL", "USING", "CALL");

  private static final Set<String> AFTER_TABLES =
      Set.of(
          "SELECT",
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "QUALIFY",
          "LIMIT",
          "VALUES",
          "SET",
          "RETURNING");

  /** Functions in whose arguments FROM is no clause. */
  private static final Pattern WORDY_CALL = Pattern.compile("(?i)trim|substring|extract|overlay");

  private LikelyTables() {}

  /** Their indexes, from left to right. */
  static List<Integer> in(List<Token> tokens) {
    List<Integer> found = new ArrayList<>();
    var inFromClause = new BitSet();
    var inWordyCall = new BitSet();
    int depth = 0;
    boolean tableHere = false;
    for (int i = 1; i < tokens.size(); i++) {
      Token before = tokens.get(i - 1);
      String word = before.text().toUpperCase(Locale.ROOT);
      String earlier = Token.at(tokens, i - 2).text();
      boolean operator =
          word.equals("FROM") && (earlier.equalsIgnoreCase("DISTINCT") || inWordyCall.get(depth));
      if (before.isAny("(", "[", "{")) {
        inFromClause.clear(++depth);
        inWordyCall.set(depth, WORDY_CALL.matcher(earlier).matches());
      } else if (before.isAny(")", "]", "}")) {
        depth = Math.max(0, depth - 1);
      } else if ((word.equals("FROM") && !operator) || AFTER_TABLES.contains(word)) {
        inFromClause.set(depth, word.equals("FROM"));
      }
      boolean keyword =
          BEFORE_TABLE.contains(word) || StatementParser.QUERIES_OF_A_TABLE.contains(word);
      tableHere =
          (keyword && !operator)
              || (before.is("(") && tableHere)
              || (before.is(":") && found.contains(i - 2))
              || (before.is(",") && inFromClause.get(depth));
      if (tableHere) {
        found.add(i);
      }
    }
    return found;
  }
}
