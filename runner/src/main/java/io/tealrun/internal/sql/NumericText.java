package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spells text that looks like a number, for a parameter outside quotes. As a number, {@code 007}
 * would be stored as 7, and would equal the texts {@code 7} and {@code 0007}. So the text becomes a
 * number only where that loses nothing.
 */
public final class NumericText {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][+-]?[0-9]+)?");
  private static final Pattern WHOLE = Pattern.compile("[+-]?[0-9]+");
  private static final Pattern PRINTS_BACK =
      Pattern.compile("(?!-[0.]*$)(?=-?[0-9.]{1,38}$)-?(0|[1-9][0-9]*)(\\.[0-9]+)?");

  private NumericText() {}

  public static boolean matches(String text) {
    return NUMBER.matcher(text).matches();
  }

  static boolean isWhole(String text) {
    return WHOLE.matcher(text).matches();
  }

  /** Whether DuckDB prints the number as this very text. */
  private static boolean printsBack(String text) {
    return PRINTS_BACK.matcher(text).matches();
  }

  /**
   * A number, or text that {@link #matches}, in place of one of a statement's significant tokens.
   */
  public static String spell(
      Object value, List<Token> tokens, int index, Map<String, @Nullable Object> params) {
    String text = Literals.text(value);
    ValuePosition position = ValuePosition.of(tokens, index);
    // One number in an IN list would make numbers of all its items.
    List<Token> list =
        position == ValuePosition.EQUALITY ? ValuePosition.inListAround(tokens, index) : List.of();
    if (value instanceof Number && list.stream().noneMatch(item -> isOne(item, params))) {
      return Literals.signed(text);
    } else if (!printsBack(text)
        && list.stream().anyMatch(item -> item.kind() == Token.Kind.NUMBER)) {
      throw new QueryException(
          "It is text, in a list that has numbers. Quote every item in the SQL, or cast it for a number.");
    }
    return spell(text, position);
  }

  private static boolean isOne(Token token, Map<String, @Nullable Object> params) {
    return token.kind() == Token.Kind.PARAMETER
        && params.get(token.text().replaceAll("[${}]", "")) instanceof CharSequence text
        && matches(text.toString());
  }

  private static String spell(String text, ValuePosition position) {
    if (position == ValuePosition.NUMERIC
        || (position != ValuePosition.EQUALITY && printsBack(text))) {
      return Literals.signed(text);
    }
    // DuckDB gives a quoted literal the type of what it meets, but would round a fraction to fit.
    if (position == ValuePosition.CAST || (isWhole(text) && position != ValuePosition.OTHER)) {
      return Quote.string(text);
    }
    throw new QueryException(
        "It could be text or a number here, and different texts can be the same number. Quote it in the SQL for text, or cast it for a number, as with ::DECIMAL(18, 4).");
  }
}
