package io.tealrun.internal.jdbc;

import io.tealrun.internal.duckdb.JavaValues;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether DuckDB's driver has kept the dates and timestamps in a value. It passes them
 * through the JVM's zone and the Julian calendar, which lose an hour in spring or autumn and ten
 * days of 1582.
 */
final class StoredTimes {
  private StoredTimes() {}

  /** {@code given} is the driver's value, and {@code stored} the one that {@code con.sql} gives. */
  static boolean areKept(@Nullable Object given, @Nullable Object stored) throws SQLException {
    if (given instanceof Array array && stored instanceof List<?> list) {
      return areAllKept(Arrays.asList((Object[]) array.getArray()), list);
    } else if (given instanceof Struct struct && stored instanceof Map<?, ?> fields) {
      return areAllKept(Arrays.asList(struct.getAttributes()), fields.values());
    } else if (given instanceof Map<?, ?> map && stored instanceof Map<?, ?> entries) {
      return areAllKept(map.keySet(), entries.keySet())
          && areAllKept(map.values(), entries.values());
    } else if (stored == null || JavaValues.infinity(stored) != null) {
      return true;
    } else if (given instanceof OffsetDateTime time && stored instanceof OffsetDateTime instant) {
      return time.isEqual(instant);
    } else if (given instanceof Timestamp time && stored instanceof LocalDateTime wallClock) {
      return time.toLocalDateTime().equals(wallClock);
    } else if (given instanceof Timestamp time && stored instanceof LocalDate day) {
      return time.toLocalDateTime().toLocalDate().equals(day);
    } else if (given instanceof Date date && stored instanceof LocalDateTime wallClock) {
      return date.toLocalDate().equals(wallClock.toLocalDate());
    } else if (given instanceof Date date && stored instanceof LocalDate day) {
      return date.toLocalDate().equals(day);
    }
    return true;
  }

  private static boolean areAllKept(Collection<?> given, Collection<?> stored) throws SQLException {
    Iterator<?> others = stored.iterator();
    for (Object value : given) {
      if (!others.hasNext() || !areKept(value, others.next())) {
        return false;
      }
    }
    return !others.hasNext();
  }
}
