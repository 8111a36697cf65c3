package io.tealrun.internal.scan;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;
import java.util.TimeZone;

/**
 * The calendar of {@code java.util.Date}, in which Spark 2 and Spark's LEGACY rebase modes count.
 * It is Julian until October 1582, and gives all times before 1900 their zone's present standard
 * offset. Rebasing finds the value that has the same date and wall clock in today's calendar.
 *
 * @param zone the writer's time zone, if the file tells
 */
record HybridCalendar(Optional<String> zone) {
  private static final Instant AGREES_FROM = Instant.parse("1900-01-01T00:00:00Z");

  /** Spark rebases by tables made then, so it does not follow a zone's later changes of offset. */
  private static final Instant OFFSETS_AS_OF = Instant.parse("2022-10-01T00:00:00Z");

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
    ZoneRules rules = TimeZone.getTimeZone(zone.orElse(defaultZone)).toZoneId().getRules();
    String hybrid = "(" + micros + " + " + micros(rules.getStandardOffset(OFFSETS_AS_OF)) + ")";
    String wallClock =
        "(%s - %s * 86400000000)"
            .formatted(hybrid, daysAhead("make_timestamp(" + hybrid + ")::DATE"));
    return "CASE WHEN %s < %s THEN %s - %s ELSE %s END"
        .formatted(
            micros,
            AGREES_FROM.toEpochMilli() * 1000,
            wallClock,
            offsetMicros(wallClock, rules),
            micros);
  }

  /** The Julian calendar has three more leap days in four centuries, and agreed in the third. */
  private static String daysAhead(String date) {
    String century =
        "floor((%s - DATE '1970-01-01' - (%s)) / %s)"
            .formatted(date, JULIAN_ORIGIN, DAYS_IN_JULIAN_CENTURY);
    return "(CASE WHEN %s < %s THEN ceil(%s * 0.75)::INT - 2 ELSE 0 END)"
        .formatted(date, FIRST_GREGORIAN_DAY, century);
  }

  /** The offset that a zone really had at a wall clock before 1900, which is mostly mean time. */
  private static String offsetMicros(String wallClock, ZoneRules rules) {
    var cases = new StringBuilder();
    for (ZoneOffsetTransition change : rules.getTransitions()) {
      if (!change.getInstant().isAfter(AGREES_FROM)) {
        cases.append(
            " WHEN %s < %s THEN %s"
                .formatted(
                    wallClock,
                    micros(change.getDateTimeAfter()),
                    micros(change.getOffsetBefore())));
      }
    }
    long last = micros(rules.getOffset(AGREES_FROM));
    return cases.isEmpty() ? "(" + last + ")" : "CASE" + cases + " ELSE " + last + " END";
  }

  private static long micros(LocalDateTime wallClock) {
    return wallClock.toEpochSecond(ZoneOffset.UTC) * 1_000_000;
  }

  private static long micros(ZoneOffset offset) {
    return offset.getTotalSeconds() * 1_000_000L;
  }
}
