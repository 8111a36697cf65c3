package io.tealrun.internal.source;

import io.tealrun.internal.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The comparison that a token of a database's query takes part in, as far as tokens tell in a
 * dialect that we have no parser for.
 *
 * @param operator as if the token stood on its right. It is empty where the text does not tell, as
 *     in a subquery, a variable or a row value.
 * @param own the side that has the token
 * @param other the other side, or nothing if the value reaches its comparison indirectly
 */
record Comparison(String operator, List<Token> own, List<Token> other) {
  private static final String[] CONDITION_ENDS = {
    "AND", "OR", "WHERE", "ON", "HAVING", "QUALIFY", "WHEN", "THEN", "ELSE", "END", "BETWEEN",
    "SELECT", "FROM", "DECLARE", "SET", "VALUES", "ORDER", "GROUP", "LIMIT", "UNION", "JOIN", ";"
  };

  /** Whether a value equal to the parameter counts with the values below it. */
  boolean groupsWithLower() {
    return operator.equals(">") || operator.equals("<=");
  }

  boolean isByOrder() {
    return operator.matches("[<>]=?");
  }

  boolean isByEquality() {
    return !operator.isEmpty() && !isByOrder();
  }

  /** For that position among a query's significant tokens. */
  static Comparison at(List<Token> tokens, int position) {
    int start = boundary(tokens, position, -1);
    int end = boundary(tokens, position, 1);
    List<Token> condition = tokens.subList(start + 1, end);
    if (start < 0 || tokens.get(start).isAny("SELECT", "DECLARE", "SET", "VALUES")) {
      return new Comparison("", condition, List.of());
    }
    for (int i = start + 1; i < end; i++) {
      boolean in = tokens.get(i).is("IN");
      String operator = in ? "=" : operatorAt(tokens, i);
      if (!operator.isEmpty()) {
        List<Token> left = tokens.subList(start + 1, i);
        List<Token> right = tokens.subList(i + operator.length(), end);
        if (hasRowValue(left) || (!in && hasRowValue(right))) {
          operator = "";
        }
        return i < position
            ? new Comparison(operator, right, left)
            : new Comparison(mirrored(operator), left, right);
      }
    }
    int between = tokens.get(start).is("AND") ? boundary(tokens, start, -1) : start;
    if (between < 0 || !tokens.get(between).is("BETWEEN")) {
      return new Comparison("", condition, List.of());
    }
    String operator = between == start ? ">=" : "<=";
    return new Comparison(
        hasRowValue(condition) ? "" : operator,
        condition,
        tokens.subList(boundary(tokens, between, -1) + 1, between));
  }

  /** The other side without what surrounds it, such as NOT and the brackets of the condition. */
  List<Token> operand() {
    List<Token> operand = new ArrayList<>();
    Deque<Integer> open = new ArrayDeque<>();
    for (Token token : other) {
      if (token.is(")") && open.poll() == null) {
        break;
      } else if (token.is("(")) {
        open.push(operand.size());
      }
      if (!token.is("NOT")) {
        operand.add(token);
      }
    }
    return operand.subList(open.isEmpty() ? 0 : open.element() + 1, operand.size());
  }

  /** Whether it has a comma in brackets that are not a function's. */
  private static boolean hasRowValue(List<Token> side) {
    Deque<Boolean> isRow = new ArrayDeque<>();
    for (int i = 0; i < side.size(); i++) {
      if (side.get(i).is("(")) {
        isRow.push(i == 0 || !side.get(i - 1).isName() || side.get(i - 1).isAny("ROW", "NOT"));
      } else if (side.get(i).is(")")) {
        isRow.poll();
      } else if (side.get(i).is(",") && !isRow.isEmpty() && isRow.element()) {
        return true;
      }
    }
    return false;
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
}
