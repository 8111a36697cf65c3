package io.tealrun.internal.jdbc;

import io.tealrun.internal.duckdb.DuckRows;
import io.tealrun.internal.duckdb.JavaValues;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The getters of a {@link ResultSet} that can give a date or a time, in place of those of DuckDB's
 * driver that would change it.
 */
abstract sealed class TimeGetters extends NumberGetters permits JdbcResultSet {
  /** As {@link Timestamp} writes itself. */
  private static final DateTimeFormatter WALL_CLOCK =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, /* decimalPoint= */ true)
          .toFormatter(Locale.ROOT);

  private static final Pattern HOLDS_TIMES = Pattern.compile("DATE|TIMESTAMP|VARIANT");

  final DuckRows rows;
  private final boolean[] holdsInstants;
  private final boolean[] holdsWallClocks;

  /** Whether each column may hold a date or a timestamp, at any depth. */
  private final boolean[] holdsTimes;

  TimeGetters(DuckRows rows) throws SQLException {
    super(rows.resultSet().orElseThrow());
    this.rows = rows;
    this.holdsInstants = new boolean[metaData.getColumnCount()];
    this.holdsWallClocks = new boolean[holdsInstants.length];
    this.holdsTimes = new boolean[holdsInstants.length];
    for (int i = 0; i < holdsInstants.length; i++) {
      holdsInstants[i] = metaData.getColumnType(i + 1) == Types.TIMESTAMP_WITH_TIMEZONE;
      holdsWallClocks[i] = metaData.getColumnType(i + 1) == Types.TIMESTAMP;
      holdsTimes[i] = HOLDS_TIMES.matcher(metaData.getColumnTypeName(i + 1)).find();
    }
  }

  /**
   * The value that the driver has given, unless a date or timestamp in it is not the stored one.
   */
  private <T> @Nullable T checked(int column, @Nullable T given) throws SQLException {
    if (given != null
        && holdsTimes[column - 1]
        && !StoredTimes.areKept(given, rows.get(column - 1))) {
      throw notRepresentable(column);
    }
    return given;
  }

  private SQLException notRepresentable(int column) throws SQLException {
    return new SQLDataException(
        "Column %s holds a date or time that this getter would change, because the time zone or the Julian calendar skips or repeats it. Use getObject with LocalDate, LocalDateTime, List or Map."
            .formatted(metaData.getColumnLabel(column)),
        "22008");
  }

  /** A finite value of one of these columns as it is stored, and null for any other. */
  private @Nullable Object exact(int column, boolean[] columns) throws SQLException {
    // Its getter checks the row and the column, and sets wasNull.
    if (column < 1
        || column > columns.length
        || !columns[column - 1]
        || values.getObject(column) == null) {
      return null;
    }
    Object value = rows.get(column - 1);
    return value == null || JavaValues.infinity(value) != null ? null : value;
  }

  /** A finite TIMESTAMPTZ in the JVM's zone, and null for any other value. */
  private @Nullable OffsetDateTime instant(int column) throws SQLException {
    return exact(column, holdsInstants) instanceof OffsetDateTime time
        ? time.atZoneSameInstant(ZoneId.systemDefault()).toOffsetDateTime()
        : null;
  }

  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    OffsetDateTime time = instant(column);
    return time == null
        ? checked(column, values.getTimestamp(column))
        : Timestamp.from(time.toInstant());
  }

  public @Nullable Timestamp getTimestamp(String label) throws SQLException {
    return getTimestamp(values.findColumn(label));
  }

  /** A wall clock is taken in the calendar's zone. An instant is the same in every zone. */
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    if (calendar == null || !(exact(column, holdsWallClocks) instanceof LocalDateTime wallClock)) {
      return getTimestamp(column);
    }
    ZonedDateTime time = wallClock.atZone(calendar.getTimeZone().toZoneId());
    if (!time.toLocalDateTime().equals(wallClock)) {
      throw notRepresentable(column);
    }
    return Timestamp.from(time.toInstant());
  }

  public @Nullable Timestamp getTimestamp(String label, @Nullable Calendar calendar)
      throws SQLException {
    return getTimestamp(values.findColumn(label), calendar);
  }

  public @Nullable Date getDate(int column) throws SQLException {
    return checked(column, values.getDate(column));
  }

  public @Nullable Date getDate(String label) throws SQLException {
    return getDate(values.findColumn(label));
  }

  /** The start of its day in the calendar's zone, which DuckDB's getter ignores. */
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    Date day = getDate(column);
    if (day == null || calendar == null) {
      return day;
    }
    ZoneId zone = calendar.getTimeZone().toZoneId();
    OffsetDateTime time = instant(column);
    LocalDate shown = time == null ? day.toLocalDate() : time.atZoneSameInstant(zone).toLocalDate();
    return new Date(shown.atStartOfDay(zone).toInstant().toEpochMilli());
  }

  public @Nullable Date getDate(String label, @Nullable Calendar calendar) throws SQLException {
    return getDate(values.findColumn(label), calendar);
  }

  public @Nullable Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  public @Nullable Time getTime(String label) throws SQLException {
    return getTime(values.findColumn(label));
  }

  /** DuckDB's getter drops a fraction of a second and an offset, and misuses the calendar. */
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    ZoneId zone = (calendar == null ? TimeZone.getDefault() : calendar.getTimeZone()).toZoneId();
    Object value = getObject(column);
    if (value instanceof OffsetDateTime time) {
      return new Time(time.toInstant().toEpochMilli());
    } else if (value instanceof OffsetTime time) {
      return new Time(time.atDate(LocalDate.EPOCH).toInstant().toEpochMilli());
    } else if (value instanceof LocalTime time) {
      return new Time(time.atDate(LocalDate.EPOCH).atZone(zone).toInstant().toEpochMilli());
    }
    return values.getTime(column, calendar);
  }

  public @Nullable Time getTime(String label, @Nullable Calendar calendar) throws SQLException {
    return getTime(values.findColumn(label), calendar);
  }

  public @Nullable String getString(int column) throws SQLException {
    OffsetDateTime time = instant(column);
    if (time != null) {
      return time.toString();
    }
    return exact(column, holdsWallClocks) instanceof LocalDateTime local
        ? WALL_CLOCK.format(local)
        : values.getString(column);
  }

  public @Nullable String getString(String label) throws SQLException {
    return getString(values.findColumn(label));
  }

  public @Nullable Object getObject(int column) throws SQLException {
    OffsetDateTime time = instant(column);
    return time == null ? checked(column, values.getObject(column)) : time;
  }

  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(values.findColumn(label));
  }

  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    OffsetDateTime time = instant(column);
    if (time != null && type == OffsetDateTime.class) {
      return type.cast(time);
    } else if (time != null && type == Instant.class) {
      return type.cast(time.toInstant());
    } else if (time != null && type == Timestamp.class) {
      return type.cast(Timestamp.from(time.toInstant()));
    } else if (type == List.class || type == Map.class) {
      Object nested = values.getObject(column) == null ? null : rows.get(column - 1);
      if (nested == null || type.isInstance(nested)) {
        return type.cast(nested);
      }
    }
    Object local =
        type == LocalDate.class ? values.getObject(column) : exact(column, holdsWallClocks);
    return type.isInstance(local)
        ? type.cast(local)
        : checked(column, values.getObject(column, type));
  }

  public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
    return getObject(values.findColumn(label), type);
  }

  public @Nullable Array getArray(int column) throws SQLException {
    return checked(column, values.getArray(column));
  }

  public @Nullable Array getArray(String label) throws SQLException {
    return getArray(values.findColumn(label));
  }
}
