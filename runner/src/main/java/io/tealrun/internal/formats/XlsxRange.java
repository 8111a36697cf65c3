package io.tealrun.internal.formats;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A block of cells, with both ends. Rows count from 1 as in Excel, and columns from 0. */
record XlsxRange(int top, int left, int bottom, int right) {
  static final int COLUMNS = 1 << 14;
  static final XlsxRange ALL = new XlsxRange(0, 0, Integer.MAX_VALUE, COLUMNS - 1);

  private static final String CORNER = "([A-Z]{1,3})?([1-9]\\d{0,8})?";
  private static final Pattern RANGE = Pattern.compile(CORNER + "(?::" + CORNER + ")?");

  /** A side that the text leaves out is the sheet's own. Empty if it is no range. */
  static Optional<XlsxRange> parse(String text) {
    Matcher parts = RANGE.matcher(text.strip().replace("$", "").toUpperCase(Locale.ROOT));
    if (!parts.matches() || (parts.group(2) == null && parts.group(3) == null)) {
      return Optional.empty();
    }
    var range =
        new XlsxRange(
            parts.group(2) == null ? ALL.top : Integer.parseInt(parts.group(2)),
            parts.group(1) == null ? ALL.left : column(parts.group(1)),
            parts.group(4) == null ? ALL.bottom : Integer.parseInt(parts.group(4)),
            parts.group(3) == null ? ALL.right : column(parts.group(3)));
    boolean valid = range.top <= range.bottom && range.left <= range.right && range.right < COLUMNS;
    return valid ? Optional.of(range) : Optional.empty();
  }

  /** The column of an address such as {@code C} or {@code C7}. */
  static int column(String address) {
    int column = 0;
    for (int i = 0; i < address.length() && address.charAt(i) >= 'A'; i++) {
      column = column * 26 + address.charAt(i) - 'A' + 1;
    }
    return column - 1;
  }

  static String letters(int column) {
    return (column < 26 ? "" : letters(column / 26 - 1)) + (char) ('A' + column % 26);
  }

  /** False for whole columns, as in {@code B:F}. */
  boolean hasStatedTop() {
    return top > 0;
  }

  boolean overlaps(XlsxRange other) {
    return top <= other.bottom && other.top <= bottom && left <= other.right && other.left <= right;
  }
}
