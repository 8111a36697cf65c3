package io.tealrun.internal.scan;

import java.time.LocalDate;
import java.util.Optional;

/**
 * The calendar of {@code java.util.Date}, in which Spark 2 and Spark's LEGACY rebase modes count.
 * It is Julian until October 1582, and gives all times before 1900 their zone's present standard
 * offset. Rebasing finds the value that has the same date and wall clock in today's calendar.
 *
 * @param zone the writer's time zone, if the file tells
 */
record HybridCalendar(Optional<String> zone) {
  private static final long MICROS = 1_000_000;

  private static final String FIRST_GREGORIAN_DAY = "DATE '1582-10-15'";

  /** The Julian 1 March of the year 0. Counted from there, a century ends with its leap day. */
  private static final long JULIAN_ORIGIN = LocalDate.of(0, 2, 28).toEpochDay();

  private static final int DAYS_IN_JULIAN_CENTURY = 36_525;

  /** The SQL of a stored DATE, rebased. */
  static String rebaseDate(String date) {
    return "(" + date + " - " + daysAhead(date) + ")";
  }

  /** The SQL of a stored instant, rebased. Both are in microseconds since 1970. */
  String rebaseMicros(String micros, String defaultZone) {
    HybridZone writer = HybridZone.named(zone.orElse(defaultZone));
    String day =
        "make_timestamp(%s + %s)::DATE".formatted(micros, writer.standardOffset() * MICROS);
    var cases = new StringBuilder();
    writer
        .shifts()
        .forEach(
            (until, shift) ->
                cases.append(
                    " WHEN %s < %s THEN %s".formatted(micros, until * MICROS, shift * MICROS)));
    return "CASE WHEN %1$s < %2$s THEN %1$s - %3$s * 86400000000 + CASE%4$s ELSE 0 END ELSE %1$s END"
        .formatted(micros, HybridZone.AGREES_FROM.getEpochSecond() * MICROS, daysAhead(day), cases);
  }

  /** The Julian calendar has three more leap days in four centuries, and agreed in the third. */
  private static String daysAhead(String date) {
    String century =
        "floor((%s - DATE '1970-01-01' - (%s)) / %s)"
            .formatted(date, JULIAN_ORIGIN, DAYS_IN_JULIAN_CENTURY);
    return "(CASE WHEN %s < %s THEN ceil(%s * 0.75)::INT - 2 ELSE 0 END)"
        .formatted(date, FIRST_GREGORIAN_DAY, century);
  }
}
