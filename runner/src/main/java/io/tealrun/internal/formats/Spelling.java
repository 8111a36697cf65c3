package io.tealrun.internal.formats;

/** A way in which a value can be typed. One value may show several, such as a date and a time. */
enum Spelling {
  INTEGER,
  /** {@code 19.90}. */
  DECIMAL,
  /** {@code 1.5e3} or {@code 1e-5}. */
  SCIENTIFIC,
  NOT_FINITE,
  /** {@code 007}, {@code +47} or {@code 12E3}, which a number would not tell from others. */
  CODE,
  /** {@code 19,90} or {@code 1.234,50}. */
  DECIMAL_COMMA,
  /** {@code 1,234.50}. */
  GROUPED_DECIMAL,
  /** {@code 1.200}, which may be twelve hundred. */
  AMBIGUOUS_POINT,
  /** {@code 1,200}. */
  AMBIGUOUS_COMMA,
  /** {@code 1.234.567}. */
  GROUPED_BY_POINTS,
  GROUPED_BY_COMMAS,
  GROUPED_BY_SPACES,
  /** Beside a number's spelling: its sign is U+2212, and not a hyphen. */
  TYPESET_MINUS,
  TRUE_OR_FALSE,
  /** Also {@code T}. */
  YES,
  /** Also {@code F}. */
  NO,

  /** Beside a boolean's spelling: spaces around it. */
  PADDED,
  /** {@code 2024-01-05}. */
  ISO_DATE,
  /** {@code 2024/1/5}. */
  YEAR_FIRST,
  /** {@code 25/03/2024}. */
  DAY_FIRST,
  MONTH_FIRST,
  /** {@code 04/01/2024}. */
  EITHER_FIRST,
  /** {@code 04/04/2024}, which proves no order and needs none. */
  DAY_EQUALS_MONTH,
  /** {@code 05/01/24}. */
  SHORT_YEAR,

  /** After a date: no time, or one without an offset. */
  LOCAL,
  /** After a date: a time. */
  TIMED,
  /** After a date: a time other than midnight. */
  TIME_OF_DAY,
  /** After a time: any offset from UTC. */
  ZONED,
  /** After a time: an offset that is not zero. */
  OFFSET,
  /** A time with digits below the microsecond. */
  NANOSECONDS,
  /** A time without a date. */
  TIME,

  TEXT;

  /** The numbers that DuckDB reads as they stand. Sets of spellings are masks, for speed. */
  static final int PLAIN_NUMBERS = mask(INTEGER, DECIMAL, SCIENTIFIC, NOT_FINITE, AMBIGUOUS_POINT);

  static final int NUMBERS =
      PLAIN_NUMBERS
          | mask(
              DECIMAL_COMMA,
              GROUPED_DECIMAL,
              AMBIGUOUS_COMMA,
              GROUPED_BY_POINTS,
              GROUPED_BY_COMMAS,
              GROUPED_BY_SPACES,
              TYPESET_MINUS);
  static final int BOOLEANS = mask(TRUE_OR_FALSE, YES, NO, PADDED);
  static final int OTHER_DATES =
      mask(YEAR_FIRST, DAY_FIRST, MONTH_FIRST, EITHER_FIRST, DAY_EQUALS_MONTH, SHORT_YEAR);
  static final int DATES =
      OTHER_DATES | mask(ISO_DATE, LOCAL, TIMED, TIME_OF_DAY, ZONED, OFFSET, NANOSECONDS);

  @SuppressWarnings("EnumOrdinal") // Masks are never stored. An int has room for 32 spellings.
  final int bit = 1 << ordinal();

  static int mask(Spelling... spellings) {
    int mask = 0;
    for (Spelling spelling : spellings) {
      mask |= spelling.bit;
    }
    return mask;
  }
}
