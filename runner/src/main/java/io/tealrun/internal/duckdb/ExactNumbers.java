package io.tealrun.internal.duckdb;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts between number classes when no digit is lost. */
final class ExactNumbers {
  private static final Map<Class<?>, Function<BigDecimal, Number>> WHOLE =
      Map.of(
          Byte.class, BigDecimal::byteValueExact,
          Short.class, BigDecimal::shortValueExact,
          Integer.class, BigDecimal::intValueExact,
          Long.class, BigDecimal::longValueExact,
          BigInteger.class, BigDecimal::toBigIntegerExact);

  private ExactNumbers() {}

  /** The same number as a {@code type}, or null if there is none. */
  static @Nullable Number convert(Number number, Class<?> type) {
    if (type == Double.class) {
      return ifSame(number, number.doubleValue());
    }
    if (type == Float.class) {
      return ifSame(number, number.floatValue());
    }
    if (!Double.isFinite(number.doubleValue())) {
      return null;
    }
    if (type == BigDecimal.class) {
      return printed(number);
    }
    Function<BigDecimal, Number> whole = WHOLE.get(type);
    try {
      return whole == null ? null : whole.apply(exact(number));
    } catch (ArithmeticException fractionOrOverflow) {
      return null;
    }
  }

  /** A decimal such as 19.99 has no equal among doubles, but has one that prints the same. */
  private static @Nullable Number ifSame(Number number, Number binary) {
    if (isBinary(number)) {
      return Double.compare(number.doubleValue(), binary.doubleValue()) == 0 ? binary : null;
    }
    if (!Double.isFinite(binary.doubleValue())) {
      return null;
    }
    BigDecimal wanted = exact(number);
    boolean same =
        wanted.compareTo(exact(binary)) == 0
            || (number instanceof BigDecimal && wanted.compareTo(printed(binary)) == 0);
    return same ? binary : null;
  }

  private static BigDecimal exact(Number number) {
    return isBinary(number) ? new BigDecimal(number.doubleValue()) : printed(number);
  }

  private static BigDecimal printed(Number number) {
    return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
  }

  private static boolean isBinary(Number number) {
    return number instanceof Double || number instanceof Float;
  }
}
