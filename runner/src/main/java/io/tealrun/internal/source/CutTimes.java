package io.tealrun.internal.source;

import io.tealrun.TealrunException;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes up for the digits that a watermark lost in the lakehouse, which leave the row that gave it
 * later than it in the database.
 *
 * <p>Where the query plainly compares it by order, it stands for its whole microsecond. Anywhere
 * else it is bound as it is. If the result then has a time that was cut to the watermark, the query
 * runs again with that time, which suits any comparison.
 */
final class CutTimes {
  private static final int MICROSECOND_DIGITS = 6;

  /** A watermark that is bound as it is, and how much later the times that were cut to it are. */
  private record Watched(LocalDateTime clock, Duration width, Set<Duration> remainders) {}

  private final Dialect dialect;
  private final List<Placeholder> placeholders;
  private final Map<String, Watched> watched = new LinkedHashMap<>();

  CutTimes(List<Placeholder> given, PreparedStatement statement, Dialect dialect) {
    this.dialect = dialect;
    this.placeholders = new ArrayList<>(given);
    for (int i = 0; i < given.size(); i++) {
      Placeholder mark = given.get(i);
      if (!mark.isWatermark() || !mark.isTimestamp()) {
        continue;
      }
      LocalDateTime clock = mark.clock(dialect.zone);
      Duration width = dialect.cutAway(clock);
      if (width.isZero()) {
        continue;
      }
      List<Comparison> uses =
          given.stream()
              .filter(other -> other.name().equals(mark.name()))
              .map(Placeholder::comparison)
              .toList();
      if (uses.stream().allMatch(Comparison::isByOrder)) {
        if (mark.comparison().groupsWithLower() && mayBeFiner(statement, i + 1)) {
          placeholders.set(i, mark.plus(width));
        }
        continue;
      }
      // Only a > beside it brings the rows that tell the true time into the result.
      if (mark.comparison().isByEquality()
          && uses.stream().noneMatch(use -> use.operator().startsWith(">"))
          && mayBeFiner(statement, i + 1)) {
        throw new TealrunException(
            "$%1$s is cut to microseconds, so it does not equal the database's finer times. Write BETWEEN $%1$s AND $%1$s, which takes its whole microsecond."
                .formatted(mark.name()));
      }
      watched.put(mark.name(), new Watched(clock, width, new HashSet<>()));
    }
  }

  /** False only if the driver describes the query, and no time in it is below microseconds. */
  private static boolean mayBeFiner(PreparedStatement statement, int parameter) {
    try {
      ResultSetMetaData result = statement.getMetaData();
      if (result == null) {
        return true;
      }
      for (int i = 1; i <= result.getColumnCount(); i++) {
        if (isFiner(result.getColumnTypeName(i), result.getColumnType(i), result.getScale(i))) {
          return true;
        }
      }
    } catch (SQLException undescribed) {
      return true;
    }
    try {
      ParameterMetaData marks = statement.getParameterMetaData();
      return isFiner(
          marks.getParameterTypeName(parameter),
          marks.getParameterType(parameter),
          marks.getScale(parameter));
    } catch (SQLException | RuntimeException undescribed) {
      return false;
    }
  }

  private static boolean isFiner(String typeName, int code, int scale) {
    // The first is DuckDB's, and the second SQL Server's, which counts in thirds.
    return typeName.matches("(?i)timestamp_ns|datetime")
        || (scale > MICROSECOND_DIGITS
            && ComparedTime.ofType(typeName, code) != ComparedTime.UNKNOWN);
  }

  /** The values to bind. */
  List<Placeholder> placeholders() {
    return placeholders;
  }

  /** Takes the value that was last read of a column. */
  void see(JdbcColumn column) {
    Temporal time = watched.isEmpty() ? null : column.type().lastUncut();
    LocalDateTime clock;
    if (time instanceof OffsetDateTime instant) {
      clock = instant.atZoneSameInstant(dialect.zone).toLocalDateTime();
    } else if (time instanceof LocalDateTime wall) {
      clock = dialect.asCompared(wall, column.databaseType());
    } else {
      return;
    }
    for (Watched mark : watched.values()) {
      if (!clock.isBefore(mark.clock()) && !clock.isAfter(mark.clock().plus(mark.width()))) {
        mark.remainders().add(Duration.between(mark.clock(), clock));
      }
    }
  }

  /** Gives watermarks the digits that the result showed, and tells whether any of them changed. */
  boolean restore() {
    boolean changed = false;
    for (var entry : watched.entrySet()) {
      String name = entry.getKey();
      Set<Duration> remainders = entry.getValue().remainders();
      if (remainders.size() > 1) {
        throw new TealrunException(
            "$%1$s is cut to microseconds, and the database has several times that it may stand for. Compare a column with it directly, as in updated > $%1$s, or with >= and mode: merge."
                .formatted(name));
      }
      for (Duration remainder : remainders) {
        changed |= !remainder.isZero();
        placeholders.replaceAll(mark -> mark.name().equals(name) ? mark.plus(remainder) : mark);
      }
    }
    watched.clear();
    return changed;
  }
}
