package io.tealrun.internal.source;

import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** A database's dates or timestamps, read whatever the JVM's zone and cut to microseconds. */
final class JdbcTemporal implements JdbcType {
  static final String CUT = "was cut to microseconds, the finest that a table holds";

  private static final int MAX_YEAR = 290_000;

  /** How a driver is asked for a LocalDate, a LocalDateTime or an OffsetDateTime. */
  interface Getter {
    @Nullable Temporal get(ResultSet row, int index, Class<? extends Temporal> type)
        throws SQLException;
  }

  private final String type;
  private final Class<? extends Temporal> javaType;
  private final Getter getter;
  private boolean cut;
  private @Nullable Temporal last;

  private JdbcTemporal(String type, Class<? extends Temporal> javaType, Getter getter) {
    this.type = type;
    this.javaType = javaType;
    this.getter = getter;
  }

  static JdbcType date(Getter getter) {
    return new JdbcTemporal("DATE", LocalDate.class, getter);
  }

  static JdbcType wallClock(Getter getter) {
    return new JdbcTemporal("TIMESTAMP", LocalDateTime.class, getter);
  }

  static JdbcType instant(Getter getter) {
    return new JdbcTemporal("TIMESTAMPTZ", OffsetDateTime.class, getter);
  }

  @Override
  public String staged() {
    return type;
  }

  @Override
  public @Nullable Object read(ResultSet row, int index) throws SQLException {
    Temporal value = getter.get(row, index, javaType);
    last = value;
    if (value == null) {
      if (!row.wasNull()) {
        throw new UnloadableValueException("the driver cannot give it as a date");
      }
      return null;
    } else if (Math.abs(value.get(ChronoField.YEAR)) > MAX_YEAR) {
      throw new UnloadableValueException("it is infinite, or beyond the year " + MAX_YEAR);
    } else if (value instanceof LocalDate || value.get(ChronoField.NANO_OF_SECOND) % 1000 == 0) {
      return value;
    }
    cut = true;
    return value.with(ChronoField.MICRO_OF_SECOND, value.get(ChronoField.MICRO_OF_SECOND));
  }

  @Override
  public @Nullable Temporal lastUncut() {
    return last;
  }

  @Override
  public @Nullable String notice() {
    return cut ? CUT : null;
  }

  /** For drivers that may be older than {@code java.time}, or ignore it. */
  static @Nullable Temporal javaTimeOrLegacy(
      ResultSet row, int index, Class<? extends Temporal> type) throws SQLException {
    try {
      return row.getObject(index, type);
    } catch (SQLException | AbstractMethodError unsupported) {
      return legacy(row, index, type);
    }
  }

  /** Through the classes of {@code java.sql}, whose calendar is the Julian one before 1582. */
  static @Nullable Temporal legacy(ResultSet row, int index, Class<? extends Temporal> type)
      throws SQLException {
    if (type == LocalDate.class) {
      Date date = row.getDate(index);
      return date == null ? null : date.toLocalDate();
    }
    // In UTC, since the JVM's zone may skip the time.
    Calendar utc = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    Timestamp stamp = row.getTimestamp(index, utc);
    if (stamp == null) {
      return null;
    }
    utc.setTimeInMillis(stamp.getTime());
    int year = utc.get(Calendar.YEAR);
    LocalDateTime time =
        LocalDateTime.of(
            utc.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            utc.get(Calendar.MONTH) + 1,
            utc.get(Calendar.DAY_OF_MONTH),
            utc.get(Calendar.HOUR_OF_DAY),
            utc.get(Calendar.MINUTE),
            utc.get(Calendar.SECOND),
            stamp.getNanos());
    return type == LocalDateTime.class ? time : time.atOffset(ZoneOffset.UTC);
  }
}
