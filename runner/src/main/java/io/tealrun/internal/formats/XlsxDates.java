package io.tealrun.internal.formats;

import io.tealrun.internal.formats.XlsxNumberFormat.Kind;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Spells Excel's dates and times, which are counts of days, as ISO 8601 does. */
record XlsxDates(boolean from1904) {
  private static final long DAY_MILLIS = 86_400_000;

  /** Excel counts a 29 February 1900, which never was. */
  private static final int LEAP_DAY = 60;

  /** Under a format that shows only the time, fewer days than these are a duration. */
  private static final int MAX_DURATION_DAYS = 366;

  private static final int MAX_DAYS = 3_000_000;
  private static final int LAST_YEAR = 9999;
  private static final LocalDate START_1900 = LocalDate.of(1899, 12, 31);
  private static final LocalDate START_1904 = LocalDate.of(1904, 1, 1);

  /** To the millisecond, which is as fine as Excel is. Null if there is no such date. */
  @Nullable String spell(double serial, Kind kind) {
    if (Math.abs(serial) > MAX_DAYS) {
      return null;
    }
    long millis = Math.round(serial * DAY_MILLIS);
    long days = Math.floorDiv(millis, DAY_MILLIS);
    if (kind == Kind.DURATION || (kind == Kind.TIME && days < MAX_DURATION_DAYS)) {
      return (millis < 0 ? "-" : "") + clock(Math.abs(millis));
    } else if (days == 0 && millis > 0 && !from1904) {
      return clock(millis);
    } else if (days < 0 || (!from1904 && (days == 0 || days == LEAP_DAY))) {
      return null;
    }
    LocalDate date =
        from1904
            ? START_1904.plusDays(days)
            : START_1900.plusDays(days > LEAP_DAY ? days - 1 : days);
    long time = millis % DAY_MILLIS;
    if (date.getYear() > LAST_YEAR) {
      return null;
    }
    return kind == Kind.DATE && time == 0 ? date.toString() : date + " " + clock(time);
  }

  private static String clock(long millis) {
    long hours = millis / 3_600_000;
    String time =
        DateTimeFormatter.ISO_LOCAL_TIME.format(
            LocalTime.ofNanoOfDay(millis % 3_600_000 * 1_000_000));
    return (hours < 10 ? "0" : "") + hours + time.substring("00".length());
  }
}
