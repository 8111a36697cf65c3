package io.tealrun.internal.formats;

/**
 * Recognises the short numbers and the dates that would add nothing to a column's profile. Nearly
 * every value is one, and this tests eight bytes at once where the profile goes byte by byte.
 */
final class FamiliarValues {
  private static final long ZEROS = 0x3030303030303030L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** Added to a byte, it sets the high bit of any above nine. */
  private static final long ABOVE_NINE = 0x7676767676767676L;

  /** The bytes of {@code 2024-01-} that are hyphens. The first byte is the lowest. */
  private static final long HYPHEN_BYTES = 0xFF0000FF00000000L;

  private static final long HYPHENS = 0x2D2D2D2D2D2D2D2DL;
  private static final int DATE_LENGTH = 10;

  private boolean everything;
  private int integerDigits;
  private int wholeDigits;
  private int decimals;
  private boolean dates;

  /** {@code typeStated} tells whether values still matter once the column is known to have text. */
  void learn(ColumnProfile profile, boolean typeStated) {
    everything = !typeStated && profile.has(Spelling.TEXT);
    integerDigits = profile.has(Spelling.INTEGER) ? profile.digits() : 0;
    wholeDigits =
        profile.has(Spelling.DECIMAL) && profile.hasUnusualSpelling() ? profile.digits() : 0;
    decimals = profile.certainScale();
    dates = profile.has(Spelling.ISO_DATE) && profile.has(Spelling.LOCAL);
  }

  boolean include(CsvCursor row, int field) {
    if (everything) {
      return true;
    }
    int start = row.start(field);
    int length = row.end(field) - start;
    if (length == DATE_LENGTH) {
      return dates && isDate(row.word(start), row.word(start + 2));
    }
    return length > 0 && length <= Long.BYTES && isNumber(row.word(start), length);
  }

  private boolean isNumber(long word, int length) {
    long others = notDigits(word) & (-1L >>> (Long.SIZE - Byte.SIZE * length));
    boolean zeroFirst = (byte) word == '0';
    if (others == 0) {
      return length <= integerDigits && (!zeroFirst || length == 1);
    }
    int whole = Long.numberOfTrailingZeros(others) / Byte.SIZE;
    int after = length - whole - 1;
    // Three decimals may be thousands, which the profile keeps apart.
    return (others & (others - 1)) == 0
        && (byte) (word >>> (Byte.SIZE * whole)) == '.'
        && whole > 0
        && whole <= wholeDigits
        && (!zeroFirst || whole == 1)
        && after > 0
        && after != 3
        && (after <= decimals || endsInZeros(word, length, after - decimals));
  }

  private static boolean endsInZeros(long word, int length, int zeros) {
    return ((word ^ ZEROS) << (Long.SIZE - Byte.SIZE * length)) >>> (Long.SIZE - Byte.SIZE * zeros)
        == 0;
  }

  /** {@code head} is the first eight bytes, and {@code tail} the last eight. */
  private static boolean isDate(long head, long tail) {
    int month = twoDigits(head >>> 40);
    int day = twoDigits(tail >>> 48);
    return notDigits(head) == (HYPHEN_BYTES & HIGH_BITS)
        && ((head ^ HYPHENS) & HYPHEN_BYTES) == 0
        && notDigits(tail) >>> 48 == 0
        && (byte) head != '0'
        && month >= 1
        && month <= 12
        && day >= 1
        && day <= (month == 2 ? 28 : 30);
  }

  private static int twoDigits(long word) {
    return (int) ((word & 0xF) * 10 + (word >>> Byte.SIZE & 0xF));
  }

  /** The high bit of each byte that is no digit. */
  private static long notDigits(long word) {
    long values = word ^ ZEROS;
    return (((values & ~HIGH_BITS) + ABOVE_NINE) | values) & HIGH_BITS;
  }
}
