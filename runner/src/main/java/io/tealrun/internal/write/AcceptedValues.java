package io.tealrun.internal.write;

import io.tealrun.Column;
import io.tealrun.QueryException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives the constants of the check accepted_values the type of their column. Left to itself, an
 * engine would widen the FLOAT 0.1 to another number, and round the text 1.50 to the integer 2.
 */
public final class AcceptedValues {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,4})?");
  private static final Pattern EXACT_TYPE =
      Pattern.compile("U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)|DECIMAL\\([\\d, ]+\\)");

  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
  private static final Pattern AFTER_MIDNIGHT = Pattern.compile(".*\\d[T ]+[0:.]*[1-9][\\d:.]*.*");

  private AcceptedValues() {}

  /** The values to compare a column with. */
  public static List<Object> of(Column column, List<Object> values) {
    List<Object> possible =
        values.stream()
            .map(value -> fitted(column.type(), value))
            .filter(value -> canHold(column.type(), value))
            .toList();
    if (possible.isEmpty()) {
      throw new QueryException(
          "accepted_values lists no value that %s, which is %s, can hold."
              .formatted(column.name(), column.type()));
    }
    return possible;
  }

  /**
   * An engine would cut the time off a date's text, and round or fail on a decimal without room.
   */
  private static boolean canHold(String type, Object value) {
    Matcher decimal = DECIMAL.matcher(type);
    if (decimal.matches()
        && value instanceof Number
        && NUMBER.matcher(value.toString()).matches()) {
      BigDecimal number = new BigDecimal(value.toString()).stripTrailingZeros();
      int scale = Integer.parseInt(decimal.group(2));
      int wholeDigits = Integer.parseInt(decimal.group(1)) - scale;
      return number.signum() == 0
          || (number.scale() <= scale && number.precision() - number.scale() <= wholeDigits);
    }
    return !(type.equals("DATE") && AFTER_MIDNIGHT.matcher(value.toString()).matches());
  }

  private static Object fitted(String type, Object value) {
    String text = value instanceof BigDecimal exact ? exact.toPlainString() : value.toString();
    if (type.equals("VARCHAR")) {
      return text; // In a pipeline file a code such as 1 or true is text for a text column.
    } else if (!NUMBER.matcher(text).matches()) {
      return value;
    } else if (type.equals("FLOAT")) {
      return Float.valueOf(text);
    } else if (type.equals("DOUBLE")) {
      return Double.valueOf(text);
    }
    boolean isInexact =
        value instanceof String || value instanceof Double || value instanceof Float;
    return isInexact && isExact(type) ? new BigDecimal(text) : value;
  }

  /** Whether DuckDB's name of a type is that of an integer or a decimal. */
  static boolean isExact(String type) {
    return EXACT_TYPE.matcher(type).matches();
  }
}
