package io.tealrun.internal.source;

import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Token;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Refuses a SQLite query that converts a time watermark, or the times that it is compared with.
 * SQLite's functions drop digits and offsets, so rows would be missed or loaded twice.
 */
final class SqliteWatermarks {
  static final String[] CONVERSIONS = {
    "date",
    "time",
    "datetime",
    "strftime",
    "julianday",
    "unixepoch",
    "timediff",
    "substr",
    "substring"
  };

  /** What may stand before a bracket that leaves the value in it as it is. */
  private static final String[] UNCHANGING = {
    "coalesce", "ifnull", "nullif", "iif", "min", "max", "NOT", "IN", "IS"
  };

  private static final Pattern TIME_TEXT = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:.*");
  private static final Pattern FROM_SECONDS =
      Pattern.compile("(?i)datetime\\([^(),/]+,'unixepoch'\\)");

  private SqliteWatermarks() {}

  /** Whether it is a watermark that holds a date or time, as a TEXT column's may. */
  static boolean applyTo(Placeholder mark) {
    return mark.isWatermark()
        && (mark.isTimestamp()
            || mark.value() instanceof LocalDate
            || (mark.value() instanceof String text && TIME_TEXT.matcher(text).matches()));
  }

  static void check(Placeholder mark, SqliteOperands operands) {
    Comparison comparison = mark.comparison();
    if (callsAround(mark).stream().anyMatch(call -> !call.isAny(UNCHANGING))
        || isCalculatedWith(mark)) {
      throw refusal(mark, "the watermark $" + mark.name());
    }
    // A day has no digits to lose, and seconds read as text are what such a watermark came from.
    boolean exact =
        mark.value() instanceof LocalDate
            || (mark.value() instanceof String
                && FROM_SECONDS.matcher(text(comparison.operand())).matches());
    if (!exact && converts(operands.origin(comparison))) {
      throw refusal(mark, "times that it may compare with the watermark $" + mark.name());
    }
  }

  /** The names before the brackets that the parameter stands in, on its side of the comparison. */
  static List<Token> callsAround(Placeholder mark) {
    List<Token> side = mark.comparison().own();
    Deque<Integer> open = new ArrayDeque<>();
    List<Token> calls = new ArrayList<>();
    for (int i = 0; i < side.size(); i++) {
      if (side.get(i).is("(")) {
        open.push(i);
      } else if (side.get(i).is(")")) {
        open.poll();
      } else if (isUse(side.get(i), mark)) {
        open.stream()
            .filter(at -> at > 0)
            .map(at -> side.get(at - 1))
            .filter(Token::isName)
            .forEach(calls::add);
      }
    }
    return calls;
  }

  private static boolean isCalculatedWith(Placeholder mark) {
    List<Token> side =
        mark.comparison().own().stream().filter(token -> !token.isAny("(", ")")).toList();
    for (int i = 1; i < side.size(); i++) {
      if ((isUse(side.get(i - 1), mark) && side.get(i).isAny("|", "+", "-"))
          || (isUse(side.get(i), mark) && side.get(i - 1).isAny("|", "+", "-"))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isUse(Token token, Placeholder mark) {
    return token.kind() == Token.Kind.PARAMETER
        && token.text().replaceAll("[${}]", "").equals(mark.name());
  }

  /** Whether a conversion is called on more than constants, such as 'now'. */
  private static boolean converts(List<Token> tokens) {
    int depth = 0;
    for (int i = 1; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("(") && (depth > 0 || tokens.get(i - 1).isAny(CONVERSIONS))) {
        depth++;
      } else if (depth > 0 && token.is(")")) {
        depth--;
      } else if (depth > 0 && token.isName()) {
        return true;
      }
    }
    return false;
  }

  private static String text(List<Token> tokens) {
    return tokens.stream().map(Token::text).collect(Collectors.joining());
  }

  private static TealrunException refusal(Placeholder mark, String converted) {
    return new TealrunException(
        "The query converts %s, so SQLite could miss rows or give them twice. Compare the column itself with $%s itself. To start further back, subtract in params_from and use mode: merge."
            .formatted(converted, mark.name()));
  }
}
