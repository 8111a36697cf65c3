package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Guesses from the words around them which tokens start a table, for want of a syntax tree. */
final class LikelyTables {
  private static final Set<String> BEFORE_TABLE =
      Set.of(
          "FROM",
          "JOIN",
          "LATERAL",
          "USING",
          "PIVOT",
          "UNPIVOT",
          "PIVOT_WIDER",
          "PIVOT_LONGER",
          "DESCRIBE",
          "DESC",
          "SHOW",
          "SUMMARIZE",
          "TABLE",
          "CALL");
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
      String earlier = i > 1 ? tokens.get(i - 2).text() : "";
      boolean operator =
          word.equals("FROM") && (earlier.equalsIgnoreCase("DISTINCT") || inWordyCall.get(depth));
      if (before.is("(") || before.is("[") || before.is("{")) {
        inFromClause.clear(++depth);
        inWordyCall.set(depth, WORDY_CALL.matcher(earlier).matches());
      } else if (before.is(")") || before.is("]") || before.is("}")) {
        depth = Math.max(0, depth - 1);
      } else if ((word.equals("FROM") && !operator) || AFTER_TABLES.contains(word)) {
        inFromClause.set(depth, word.equals("FROM"));
      }
      tableHere =
          (BEFORE_TABLE.contains(word) && !operator)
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
