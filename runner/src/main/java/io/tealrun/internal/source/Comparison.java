package io.tealrun.internal.source;

import io.tealrun.internal.sql.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The comparison that a parameter of a database's query takes part in, as far as tokens tell in a
 * dialect that we have no parser for.
 *
 * @param operator as if the parameter stood on its right
 * @param column the other side, if that is a bare name
 */
record Comparison(String operator, @Nullable String column) {
  private static final String[] CONDITION_ENDS = {
    "AND", "OR", "WHERE", "ON", "HAVING", "QUALIFY", "WHEN", "THEN", "ELSE", "END", "BETWEEN",
    "SELECT", "FROM", "DECLARE", "SET", "VALUES", ";"
  };

  /** Whether a value equal to the parameter counts with the values below it. */
  boolean groupsWithLower() {
    return operator.equals(">") || operator.equals("<=");
  }

  /** For the parameter at that position among a query's significant tokens. */
  static Comparison at(List<Token> tokens, int parameter) {
    int start = boundary(tokens, parameter, -1);
    if (start < 0 || tokens.get(start).isAny("SELECT", "DECLARE", "SET", "VALUES")) {
      return indirect(tokens);
    }
    for (int i = start + 1; i < boundary(tokens, parameter, 1); i++) {
      String operator = operatorAt(tokens, i);
      if (!operator.isEmpty()) {
        return i < parameter
            ? new Comparison(operator, nameAt(tokens, i - 1))
            : new Comparison(mirrored(operator), nameAt(tokens, i + operator.length()));
      }
    }
    if (tokens.get(start).is("BETWEEN")) {
      return new Comparison(">=", nameAt(tokens, start - 1));
    }
    int before = boundary(tokens, start, -1);
    return before >= 0 && tokens.get(before).is("BETWEEN")
        ? new Comparison("<=", nameAt(tokens, before - 1))
        : indirect(tokens);
  }

  /** The value reaches its comparison through a variable or a subquery. */
  private static Comparison indirect(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      if (operatorAt(tokens, i).equals(">=") || tokens.get(i).is("BETWEEN")) {
        return new Comparison(">=", null);
      }
    }
    return new Comparison(">", null);
  }

  private static int boundary(List<Token> tokens, int from, int step) {
    int i = from + step;
    while (i >= 0 && i < tokens.size() && !tokens.get(i).isAny(CONDITION_ENDS)) {
      i += step;
    }
    return i;
  }

  private static String operatorAt(List<Token> tokens, int start) {
    var operator = new StringBuilder();
    for (int i = start; i < tokens.size() && tokens.get(i).isAny("<", ">", "=", "!"); i++) {
      operator.append(tokens.get(i).text());
    }
    return operator.toString();
  }

  private static String mirrored(String operator) {
    return operator.startsWith("<") ? operator.replace('<', '>') : operator.replace('>', '<');
  }

  private static @Nullable String nameAt(List<Token> tokens, int index) {
    if (index < 0 || index >= tokens.size() || !tokens.get(index).isName()) {
      return null;
    }
    return tokens.get(index).unquoted().replaceAll("^[\\[`]|[\\]`]$", "");
  }
}
