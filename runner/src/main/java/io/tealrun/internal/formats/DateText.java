package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Tells how a date or a time is spelled. Each call overwrites what the last one found. */
final class DateText {
  private static final int MICROSECOND_DIGITS = 6;

  /** The digits after the second, up to the last that is not zero. */
  int scale;

  private byte[] text = {};
  private int position;
  private int end;

  /** How many digits the last number had. */
  private int length;

  private boolean yearFirst;
  private int first;
  private int second;
  private int third;
  private int hour;
  private int afterHour;
  private int afterTime;
  private boolean twelveHours;

  /** The mask of its spellings; 0 if it is no date or time. */
  int read(byte[] bytes, int from, int to) {
    text = bytes;
    position = from;
    end = to;
    scale = 0;
    hour = -1;
    first = number();
    int firstLength = length;
    if (at(':')) {
      position = from;
      return time() != 0 && position == end && !twelveHours && scale <= MICROSECOND_DIGITS
          ? Spelling.TIME.bit
          : 0;
    }
    int date = date(firstLength);
    if (date == 0 || position == end) {
      return date == 0 ? 0 : date | Spelling.LOCAL.bit;
    }
    int time = accept(' ') || accept('T') ? time() : 0;
    int zone = position == end ? Spelling.LOCAL.bit : zone();
    if (time == 0 || zone == 0 || position < end) {
      return 0;
    } else if (date == Spelling.ISO_DATE.bit && !twelveHours) {
      return date | time | zone;
    }
    boolean convertible = zone == Spelling.LOCAL.bit && scale <= MICROSECOND_DIGITS;
    return convertible
        ? (date == Spelling.ISO_DATE.bit ? Spelling.YEAR_FIRST.bit : date) | time | zone
        : 0;
  }

  private int date(int firstLength) {
    if (!at('-') && !at('/') && !at('.')) {
      return 0;
    }
    char separator = (char) text[position++];
    second = number();
    int secondLength = length;
    if (secondLength == 0 || secondLength > 2 || !accept(separator)) {
      return 0;
    }
    third = number();
    yearFirst = firstLength == 4;
    if (yearFirst && length <= 2) {
      boolean iso = separator == '-' && secondLength == 2 && length == 2;
      return first < 1 || !exists(first, second, third)
          ? 0
          : (iso ? Spelling.ISO_DATE : Spelling.YEAR_FIRST).bit;
    } else if (firstLength == 0 || firstLength > 2) {
      return 0;
    }
    boolean dayFirst = exists(third, second, first);
    boolean monthFirst = exists(third, first, second);
    if (length == 2) {
      // With a single digit, 1.2.10 is more likely a version.
      boolean likely = separator == '/' || firstLength + secondLength == 4;
      return likely && (dayFirst || monthFirst || exists(first, second, third))
          ? Spelling.SHORT_YEAR.bit
          : 0;
    } else if (length != 4 || third < 1000) {
      return 0;
    } else if (dayFirst && monthFirst) {
      return (first == second ? Spelling.DAY_EQUALS_MONTH : Spelling.EITHER_FIRST).bit;
    }
    return dayFirst ? Spelling.DAY_FIRST.bit : monthFirst ? Spelling.MONTH_FIRST.bit : 0;
  }

  private static boolean exists(int year, int month, int day) {
    return month >= 1
        && month <= 12
        && day >= 1
        && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
  }

  private int time() {
    hour = number();
    afterHour = position;
    if (length == 0 || length > 2 || !accept(':')) {
      return 0;
    }
    int minute = sixtieth();
    int seconds = 0;
    if (accept(':')) {
      seconds = sixtieth();
      if (accept('.') && !fraction()) {
        return 0;
      }
    }
    afterTime = position;
    boolean afternoon = acceptWord(" PM");
    twelveHours = afternoon || acceptWord(" AM");
    if (minute < 0 || seconds < 0 || hour > (twelveHours ? 12 : 23)) {
      return 0;
    }
    hour = twelveHours ? hour % 12 + (afternoon ? 12 : 0) : hour;
    return Spelling.TIMED.bit
        | (hour + minute + seconds + scale > 0 ? Spelling.TIME_OF_DAY.bit : 0)
        | (scale > MICROSECOND_DIGITS ? Spelling.NANOSECONDS.bit : 0);
  }

  /** Negative unless two digits below 60 come next. */
  private int sixtieth() {
    int value = number();
    return length == 2 && value < 60 ? value : -1;
  }

  private boolean fraction() {
    int start = position;
    number();
    int last = position;
    while (last > start && text[last - 1] == '0') {
      last--;
    }
    scale = last - start;
    return length > 0;
  }

  /** DuckDB takes any offset but Z only after the seconds. */
  private int zone() {
    if (accept('Z')) {
      return Spelling.ZONED.bit;
    } else if (afterTime - afterHour <= ":00".length()) {
      return 0;
    } else if (acceptWord(" UTC")) {
      return Spelling.ZONED.bit;
    } else if (!accept('+') && !accept('-')) {
      return 0;
    }
    int offset = number();
    if (length == 2) {
      int minutes = accept(':') ? sixtieth() : 0;
      offset = minutes < 0 ? -1 : offset * 100 + minutes;
    } else if (length != 4) {
      return 0;
    }
    boolean valid = offset >= 0 && offset < 1600 && offset % 100 < 60;
    return valid ? Spelling.ZONED.bit | (offset > 0 ? Spelling.OFFSET.bit : 0) : 0;
  }

  /** The date that was read last, and any time without an offset, as ISO 8601 spells them. */
  String iso(boolean dayFirst) {

    int month = yearFirst || dayFirst ? second : first;
    int day = yearFirst ? third : dayFirst ? first : second;
    String date = LocalDate.of(yearFirst ? first : third, month, day).toString();
    return hour < 0
        ? date
        : date + " " + hour + new String(text, afterHour, afterTime - afterHour, UTF_8);
  }

  private int number() {
    int start = position;
    int value = 0;
    while (position < end && text[position] >= '0' && text[position] <= '9') {
      value = value * 10 + text[position++] - '0';
    }
    length = position - start;
    return value;
  }

  private boolean at(char expected) {
    return position < end && text[position] == expected;
  }

  private boolean accept(char expected) {
    boolean found = at(expected);
    position += found ? 1 : 0;
    return found;
  }

  private boolean acceptWord(String word) {
    boolean found =
        end - position == word.length()
            && word.equalsIgnoreCase(new String(text, position, word.length(), UTF_8));
    position = found ? end : position;
    return found;
  }
}
