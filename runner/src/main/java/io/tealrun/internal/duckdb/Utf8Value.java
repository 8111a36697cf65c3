package io.tealrun.internal.duckdb;

import java.time.LocalDate;

/** One value at a time as UTF-8, for writing millions without an object for each. */
final class Utf8Value {
  /** With a sign and a point. */
  static final int MAX_DIGITS = 21;

  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  /** What has been read. */
  enum Kind {
    NUMBER,
    DATE,
    TEXT,
    /** Nothing: the value is NULL, or has to be read as an object. */
    OTHER
  }

  /** Is filled from its end. */
  private final byte[] digits = new byte[MAX_DIGITS];

  private byte[] bytes = digits;
  private int start;
  private int end;

  byte[] bytes() {
    return bytes;
  }

  int start() {
    return start;
  }

  int length() {
    return end - start;
  }

  Kind text(byte[] source, int offset, int length) {
    bytes = source;
    start = offset;
    end = offset + length;
    return Kind.TEXT;
  }

  /** As {@link java.math.BigDecimal#toPlainString} has it. */
  Kind number(long unscaled, int scale) {
    if (unscaled == Long.MIN_VALUE) {
      return Kind.OTHER;
    }
    text(digits, digits.length, 0);
    long whole = Math.abs(unscaled);
    if (scale > 0) {
      whole = prependDigits(whole, scale);
      digits[--start] = '.';
    }
    do {
      whole = prependDigits(whole, 1);
    } while (whole > 0);
    if (unscaled < 0) {
      digits[--start] = '-';
    }
    return Kind.NUMBER;
  }

  Kind date(long epochDay) {
    if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
      return Kind.OTHER;
    }
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    text(digits, digits.length, 0);
    prependDigits(date.getDayOfMonth(), 2);
    digits[--start] = '-';
    prependDigits(date.getMonthValue(), 2);
    digits[--start] = '-';
    prependDigits(date.getYear(), 4);
    return Kind.DATE;
  }

  /** Takes a number's last digits, and gives what is left of it. */
  private long prependDigits(long number, int count) {
    long rest = number;
    for (int i = 0; i < count; i++) {
      long tens = rest / 10;
      digits[--start] = (byte) ('0' + rest - 10 * tens);
      rest = tens;
    }
    return rest;
  }
}
