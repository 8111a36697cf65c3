package io.tealrun.internal.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.TimeZone;
import java.util.TreeMap;

/**
 * A time zone in the {@link HybridCalendar}, which gives all times before 1900 the zone's standard
 * offset in place of the one that it really had. All numbers are seconds.
 *
 * @param shifts what to add to a stored time, by the stored time before which that applies
 */
record HybridZone(long standardOffset, NavigableMap<Long, Long> shifts) {
  static final Instant AGREES_FROM = Instant.parse("1900-01-01T00:00:00Z");

  /** The Julian 1 January of the year 1, at which Spark's tables start. */
  private static final long YEAR_ONE = Instant.parse("0000-12-30T00:00:00Z").getEpochSecond();

  /** Spark keeps to these, though the time zone database has since corrected some zones. */
  private static final Properties SPARK_TABLES = load();

  /** As in Spark, the JDK's rules serve for the zones and times that its tables lack. */
  static HybridZone named(String id) {
    HybridZone byRules = of(TimeZone.getTimeZone(id));
    String table = SPARK_TABLES.getProperty(id);
    if (table == null) {
      return byRules;
    }
    long[] numbers = Arrays.stream(table.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    NavigableMap<Long, Long> shifts = new TreeMap<>();
    shifts.put(YEAR_ONE - numbers[0], byRules.shifts.firstEntry().getValue());
    for (int i = 1; i < numbers.length; i += 2) {
      shifts.put(numbers[i + 1], numbers[i]);
    }
    return new HybridZone(numbers[0], shifts);
  }

  private static HybridZone of(TimeZone zone) {
    long standard = zone.getRawOffset() / 1000;
    ZoneRules rules = zone.toZoneId().getRules();
    NavigableMap<Long, Long> shifts = new TreeMap<>();
    for (ZoneOffsetTransition change : rules.getTransitions()) {
      if (!change.getInstant().isAfter(AGREES_FROM)) {
        shifts.put(
            change.getDateTimeAfter().toEpochSecond(ZoneOffset.UTC) - standard,
            standard - change.getOffsetBefore().getTotalSeconds());
      }
    }
    shifts.putIfAbsent(
        AGREES_FROM.getEpochSecond(), standard - rules.getOffset(AGREES_FROM).getTotalSeconds());
    return new HybridZone(standard, shifts);
  }

  private static Properties load() {
    try (InputStream in = HybridZone.class.getResourceAsStream("hybrid-zones.properties")) {
      var tables = new Properties();
      tables.load(requireNonNull(in));
      return tables;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
