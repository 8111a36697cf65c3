package io.tealrun.internal.source;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A DATE or DATETIME column of SQLite, which holds whatever text the application wrote. */
final class SqliteTimes implements JdbcType {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final ZoneId zone;
  private final boolean declaredAsDate;
  private boolean onlyDays;
  private boolean hasOffsets;
  private boolean hasSkippedTimes;
  private boolean cut;

  SqliteTimes(boolean declaredAsDate, ZoneId zone) {
    this.declaredAsDate = declaredAsDate;
    this.onlyDays = declaredAsDate;
    this.zone = zone;
  }

  @Override
  public String staged() {
    return "VARCHAR";
  }

  @Override
  public String loaded() {
    if (hasOffsets) {
      return "TIMESTAMPTZ";
    }
    return onlyDays ? "DATE" : "TIMESTAMP";
  }

  @Override
  public @Nullable Object read(ResultSet row, int index) throws SQLException {
    Object value = row.getObject(index);
    if (value == null) {
      return null;
    }
    // A day's milliseconds are those of its midnight in a zone that we do not know.
    TemporalAccessor time =
        !declaredAsDate && isMillis(value)
            ? Instant.ofEpochMilli(((Number) value).longValue()).atOffset(ZoneOffset.UTC)
            : parse(value);
    LocalDateTime clock = clock(time);
    LocalDateTime kept = clock.truncatedTo(ChronoUnit.MICROS);
    cut |= !kept.equals(clock);
    onlyDays &= clock.toLocalTime().equals(LocalTime.MIDNIGHT);
    String text = DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(kept);
    if (time instanceof OffsetDateTime zoned) {
      hasOffsets = true;
      text += zoned.getOffset();
    } else {
      hasSkippedTimes |= zone.getRules().getValidOffsets(kept).isEmpty();
    }
    if (hasOffsets && hasSkippedTimes) {
      throw new UnloadableValueException(
          "the column has offsets, and a time that the clocks of " + zone + " skip");
    }
    return text;
  }

  /**
   * Whether it counts milliseconds since 1970, as SQLite's JDBC driver stores a timestamp. These
   * are the years 1973 to 2286, which no other unit gives a likely time for.
   */
  static boolean isMillis(Object value) {
    return value instanceof Long count && count >= 100_000_000_000L && count < 10_000_000_000_000L;
  }

  static LocalDateTime clock(TemporalAccessor time) {
    return time instanceof LocalDate day ? day.atStartOfDay() : LocalDateTime.from(time);
  }

  static TemporalAccessor parse(Object value) {
    if (!(value instanceof String text)) {
      throw new UnloadableValueException(
          "it is not text, and a number may count seconds, milliseconds or days. datetime(…, 'unixepoch') reads seconds");
    }
    try {
      return TIME.parseBest(
          text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from, LocalDate::from);
    } catch (DateTimeException quotingTheValue) {
      throw new UnloadableValueException("it is not a time such as 2024-01-31 10:00:00");
    }
  }

  @Override
  public @Nullable String notice() {
    return cut ? JdbcTemporal.CUT : null;
  }
}
