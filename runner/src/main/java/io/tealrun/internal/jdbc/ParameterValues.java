package io.tealrun.internal.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Turns the values that JDBC's setters take into those that {@code con.sql} does. */
final class ParameterValues {
  private ParameterValues() {}

  /** A timestamp is an instant, as a Delta table's is. What can change is copied. */
  static @Nullable Object of(@Nullable Object value) {
    if (value instanceof Timestamp instant) {
      return instant.toInstant();
    } else if (value instanceof Date date) {
      return date.toLocalDate();
    } else if (value instanceof Time time) {
      return inZone(time, ZoneId.systemDefault()).toLocalTime();
    } else if (value instanceof java.util.Date instant) {
      return instantOf(instant);
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (value instanceof CharSequence text) {
      return text.toString();
    }
    return value instanceof Collection<?> items
        ? items.stream().map(ParameterValues::of).toList()
        : value;
  }

  /** The date of an instant is the JVM's, which SQL would take in the connection's zone. */
  static @Nullable Object as(int sqlType, @Nullable Object value) {
    return sqlType == Types.DATE && value instanceof java.util.Date instant
        ? new Date(instantOf(instant).toEpochMilli())
        : value;
  }

  /** The date or the time of day that a calendar shows at that instant. */
  static @Nullable Object inZoneOf(@Nullable Calendar calendar, java.util.@Nullable Date value) {
    if (calendar == null || value == null) {
      return value;
    }
    ZonedDateTime shown = inZone(value, calendar.getTimeZone().toZoneId());
    return value instanceof Time ? shown.toLocalTime() : shown.toLocalDate();
  }

  private static ZonedDateTime inZone(java.util.Date value, ZoneId zone) {
    return instantOf(value).atZone(zone);
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's own dates refuse toInstant.
  private static Instant instantOf(java.util.Date value) {
    return Instant.ofEpochMilli(value.getTime());
  }
}
