package io.tealrun.internal.sql;

import static io.tealrun.internal.sql.Token.at;

import java.util.List;

/** What SQL does with a value, as far as the tokens around it tell. */
enum ValuePosition {
  /** It takes part in arithmetic, is compared by order, or is a count: text would be an error. */
  NUMERIC,
  /** It is converted to a type that the SQL states. */
  CAST,
  /** It is compared for equality, for which DuckDB converts text on the other side to a number. */
  EQUALITY,
  /** It is given to a function, which decides its type. */
  ARGUMENT,
  /** It keeps the type that it is given. */
  OTHER;

  /** The position of a token among a statement's significant ones. */
  static ValuePosition of(List<Token> tokens, int index) {
    return of(tokens, index, index);
  }

  private static ValuePosition of(List<Token> tokens, int first, int last) {
    Token before = at(tokens, first - 1);
    Token earlier = at(tokens, first - 2);
    Token after = at(tokens, last + 1);
    Token later = at(tokens, last + 2);
    boolean unequalBefore = earlier.is("<") && before.is(">");
    boolean unequalAfter = (after.is("<") && later.is(">")) || (after.is("!") && later.is("="));
    boolean arrow = before.is(">") && earlier.isAny("=", "-");
    if ((after.is(":") && later.is(":"))
        || (before.is("(") && earlier.isAny("CAST", "TRY_CAST") && after.is("AS"))) {
      return CAST;
    } else if (isArithmetic(before)
        || isArithmetic(after)
        || (before.isAny("<", ">") && !unequalBefore && !arrow)
        || (before.is("=") && earlier.isAny("<", ">"))
        || (after.isAny("<", ">") && !unequalAfter)
        || before.isAny("LIMIT", "OFFSET", "BETWEEN", "SAMPLE", "TABLESAMPLE", "INTERVAL")
        || (before.is("AND") && at(tokens, first - 3).is("BETWEEN"))
        || after.is("BETWEEN")) {
      return NUMERIC;
    } else if ((before.is("=") && !earlier.is(":") && !assigns(tokens, first - 1))
        || unequalBefore
        || unequalAfter
        || after.isAny("=", "IN")
        || (after.is("NOT") && later.is("IN"))
        || (after.is("IS") && (later.is("DISTINCT") || at(tokens, last + 3).is("DISTINCT")))
        || (before.is("FROM") && earlier.is("DISTINCT"))
        || (before.is("WHEN") && after.is("THEN"))
        || (before.is("CASE") && after.is("WHEN"))) {
      return EQUALITY;
    }
    return before.isAny("(", ",", "SELECT") && after.isAny(")", ",")
        ? inBrackets(tokens, first)
        : OTHER;
  }

  /** An item takes the position of its row or brackets, and of a call that returns it unchanged. */
  private static ValuePosition inBrackets(List<Token> tokens, int index) {
    int open = bracket(tokens, index, -1);
    int close = bracket(tokens, index, 1);
    if (!at(tokens, open).is("(") || close >= tokens.size()) {
      return OTHER;
    }
    Token before = at(tokens, open - 1);
    if (before.isAny("IN", "nullif")) {
      return EQUALITY;
    } else if (before.isAny("coalesce", "ifnull", "row")) {
      return of(tokens, open - 1, close);
    }
    boolean call =
        before.isName()
            && !before.isAny("WHERE", "AND", "OR", "NOT", "ON", "WHEN", "FROM", "SELECT", "LIMIT");
    if (!call) {
      return of(tokens, open, close);
    }
    return before.isAny("greatest", "least", "if", "list_value", "VALUES") ? OTHER : ARGUMENT;
  }

  /** The tokens of the IN list or coalesce that holds a token; empty if none does. */
  static List<Token> inListAround(List<Token> tokens, int index) {
    int open = bracket(tokens, index, -1);
    return at(tokens, open - 1).isAny("IN", "coalesce", "ifnull") && !at(tokens, open + 1).isName()
        ? tokens.subList(open + 1, bracket(tokens, index, 1))
        : List.of();
  }

  /** The bracket that encloses a token, on its left for a step of -1; out of range if none does. */
  private static int bracket(List<Token> tokens, int index, int step) {
    int depth = 0;
    int i = index + step;
    for (; i >= 0 && i < tokens.size(); i += step) {
      if (tokens.get(i).isAny("(", "[", "{")) {
        depth += step;
      } else if (tokens.get(i).isAny(")", "]", "}")) {
        depth -= step;
      }
      if (depth < 0) {
        break;
      }
    }
    return i;
  }

  /** Whether an equals sign is that of {@code SET name =} or {@code SET VARIABLE name =}. */
  private static boolean assigns(List<Token> tokens, int equals) {
    return at(tokens, equals - 2).isAny("SET", "VARIABLE");
  }

  private static boolean isArithmetic(Token token) {
    return token.isAny("+", "-", "*", "/", "%", "^");
  }
}
