package io.tealrun.internal.source;

import java.math.BigDecimal;

/** The most digits that a column's numbers have had before the point, and after it. */
final class DecimalDigits {
  static final int MAX = 38;

  private long whole;
  private int scale;

  /** Makes room for a number, and tells whether a DECIMAL still holds them all. */
  boolean add(BigDecimal number) {
    scale = Math.max(scale, number.scale());
    if (number.signum() != 0) {
      whole = Math.max(whole, (long) number.precision() - number.scale());
    }
    return whole + scale <= MAX;
  }

  long whole() {
    return whole;
  }

  int scale() {
    return scale;
  }

  /** Has {@code usualScale} wherever the numbers allow, so that it suits the next load too. */
  String type(int usualScale) {
    return "DECIMAL(" + MAX + "," + Math.max(scale, Math.min(usualScale, MAX - whole)) + ")";
  }
}
