package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.QueryException;
import java.util.Collection;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Whether the day or the month comes first in dates such as 04/01/2024. */
enum DateOrder {
  DAY_FIRST,
  MONTH_FIRST;

  /**
   * The order that a column's dates prove, or else the one that all other columns agree on.
   *
   * @return empty if it is not a column of dates that need respelling, as when it has both orders
   * @throws QueryException if the files leave the order or the century open
   */
  static Optional<DateOrder> of(
      String column, ColumnProfile values, Collection<ColumnProfile> all) {
    boolean dayFirst = values.has(Spelling.DAY_FIRST);
    boolean monthFirst = values.has(Spelling.MONTH_FIRST);
    if (!areDates(values) || !values.hasAny(Spelling.OTHER_DATES) || (dayFirst && monthFirst)) {
      return Optional.empty();
    } else if (values.has(Spelling.SHORT_YEAR)) {
      throw unproven(column, values, Spelling.SHORT_YEAR, "which of its parts is the year", "%y");
    } else if (!dayFirst && !monthFirst && values.has(Spelling.EITHER_FIRST)) {
      dayFirst = all.stream().anyMatch(other -> areDates(other) && other.has(Spelling.DAY_FIRST));
      monthFirst =
          all.stream().anyMatch(other -> areDates(other) && other.has(Spelling.MONTH_FIRST));
      if (dayFirst == monthFirst) {
        throw unproven(
            column, values, Spelling.EITHER_FIRST, "whether the day or the month is first", "%Y");
      }
    }
    return Optional.of(monthFirst ? MONTH_FIRST : DAY_FIRST);
  }

  private static boolean areDates(ColumnProfile values) {
    return values.hasOnly(Spelling.DATES & ~Spelling.mask(Spelling.ZONED, Spelling.NANOSECONDS));
  }

  private static QueryException unproven(
      String column, ColumnProfile values, Spelling spelling, String doubt, String year) {
    Sample sample = values.first(spelling.bit).orElseThrow();
    String separator = sample.text().strip().replaceFirst("(?s)\\d+(.).*", "$1");
    String dayFirst = String.join(separator, "%d", "%m", year);
    String monthFirst = String.join(separator, "%m", "%d", year);
    String option =
        values.has(Spelling.TIMED)
            ? "timestampformat, which is dateformat for times, as in '%s %%H:%%M' or '%s %%H:%%M:%%S'"
            : "dateformat = '%s' or '%s'";
    return sample.error(
        column,
        ", and nothing shows %s. Give the reader the option %s, or read the column as VARCHAR."
            .formatted(doubt, option.formatted(dayFirst, monthFirst)));
  }

  /** What turns one thread's dates into ISO 8601. */
  UnaryOperator<String> respelling() {
    var date = new DateText();
    return text -> {
      byte[] bytes = text.strip().getBytes(UTF_8);
      return (date.read(bytes, 0, bytes.length) & Spelling.OTHER_DATES) == 0
          ? text
          : date.iso(this == DAY_FIRST);
    };
  }

  String note(String column) {
    return "the dates of "
        + column
        + " have the "
        + (this == DAY_FIRST ? "day" : "month")
        + " first";
  }
}
