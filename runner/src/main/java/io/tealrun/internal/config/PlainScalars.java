package io.tealrun.internal.config;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Types unquoted text. It becomes another type only if that type prints it back unchanged, so
 * {@code NO}, {@code 007} and {@code 1.10} stay text.
 */
final class PlainScalars {
  // Bounded, because parsing digits takes quadratic time and DuckDB's numbers end at 38.
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,37}");
  private static final Pattern DECIMAL = Pattern.compile("-?(0|[1-9]\\d{0,37})\\.\\d{0,37}[1-9]");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  private PlainScalars() {}

  static @Nullable Object typed(String text) {
    if (INTEGER.matcher(text).matches()) {
      return narrowest(new BigInteger(text));
    }
    if (DECIMAL.matcher(text).matches()) {
      return new BigDecimal(text);
    }
    if (DATE.matcher(text).matches()) {
      return LocalDate.parse(text);
    }
    return switch (text) {
      case "null" -> null;
      case "true" -> true;
      case "false" -> false;
      default -> text;
    };
  }

  private static Number narrowest(BigInteger number) {
    if (number.bitLength() < Integer.SIZE) {
      return number.intValue();
    }
    if (number.bitLength() < Long.SIZE) {
      return number.longValue();
    }
    return number;
  }
}
