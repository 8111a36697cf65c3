package io.tealrun.internal.source;

import io.tealrun.internal.duckdb.JavaValues;
import io.tealrun.internal.duckdb.RowAppender;
import io.tealrun.internal.sql.Literals;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Fits single Java values to a {@link Shape}, as text that DuckDB casts to its type exactly. */
final class JavaScalars {
  private static final int DOUBLE_DIGITS = 15;
  private static final HexFormat BLOB_ESCAPES = HexFormat.of().withPrefix("\\x");

  private JavaScalars() {}

  /** Widens the shape to hold the value, and returns the value's text. */
  static String add(Shape shape, Object value) {
    Kind seen = Kind.of(value.getClass());
    if (!shape.widen(seen)) {
      throw BadValueException.conflict(shape, value);
    }
    if (seen.isExactNumber()) {
      addNumber(shape, value);
    }
    if (shape.kind() == Kind.DOUBLE
        && (shape.hasFractions() || shape.digits().whole() > DOUBLE_DIGITS)) {
      throw new BadValueException(
          shape.path(),
          "exact and floating-point numbers are mixed, which would round some. Use one type.");
    }
    return text(shape, value);
  }

  private static void addNumber(Shape shape, Object value) {
    BigDecimal number =
        value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString());
    if (!shape.addNumber(number, value instanceof BigDecimal)) {
      throw new BadValueException(
          shape.path(),
          "the numbers so far need %s digits before the point and %s after it, and a DECIMAL holds %s in all. Round them."
              .formatted(shape.digits().whole(), shape.digits().scale(), DecimalDigits.MAX));
    }
  }

  private static String text(Shape shape, Object value) {
    if (value instanceof byte[] bytes) {
      return BLOB_ESCAPES.formatHex(bytes);
    }
    String infinity = JavaValues.infinity(value);
    if (infinity != null) {
      return infinity;
    }
    String text = Literals.text(value);
    checkStorable(shape, text);
    return text;
  }

  /** Refuses a value of the shape's own type that DuckDB has no room for. */
  static void checkStorable(Shape shape, @Nullable Object value) {
    if (value instanceof String text && Literals.hasHalfAPair(text)) {
      throw new BadValueException(
          shape.path(), "the text holds half of a surrogate pair, which UTF-8 cannot store.");
    } else if (value instanceof Temporal time && !RowAppender.canStore(time)) {
      throw new BadValueException(
          shape.path(), time + " is beyond the range of a " + shape.kind() + ".");
    }
  }
}
