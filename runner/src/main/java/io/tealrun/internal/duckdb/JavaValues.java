package io.tealrun.internal.duckdb;

import java.sql.Blob;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns DuckDB's values into plain Java ones. Infinite dates and timestamps become the {@code MIN}
 * and {@code MAX} of their class.
 */
public final class JavaValues {
  private static final LocalDate DATE_INFINITY = LocalDate.ofEpochDay(Integer.MAX_VALUE);
  private static final LocalDate DATE_MINUS_INFINITY = LocalDate.ofEpochDay(-Integer.MAX_VALUE);

  private static final Set<Object> LATEST =
      Set.of(LocalDate.MAX, LocalDateTime.MAX, OffsetDateTime.MAX, Instant.MAX);
  private static final Set<Object> EARLIEST =
      Set.of(LocalDate.MIN, LocalDateTime.MIN, OffsetDateTime.MIN, Instant.MIN);

  private final ZoneId zone;

  JavaValues(ZoneId zone) {
    this.zone = zone;
  }

  /** DuckDB's spelling of a date or timestamp that stands for an infinity, and else null. */
  public static @Nullable String infinity(Object value) {
    if (LATEST.contains(value)) {
      return "infinity";
    }
    return EARLIEST.contains(value) ? "-infinity" : null;
  }

  @Nullable Object read(Cell cell) throws SQLException {
    if (cell.isNull()) {
      return null;
    }
    return switch (cell.type()) {
      case DATE -> date((LocalDate) cell.object());
      case TIMESTAMP_S -> wallClock(cell.ticks(), ChronoUnit.SECONDS);
      case TIMESTAMP_MS -> wallClock(cell.ticks(), ChronoUnit.MILLIS);
      case TIMESTAMP -> wallClock(cell.ticks(), ChronoUnit.MICROS);
      case TIMESTAMP_NS -> wallClock(cell.ticks(), ChronoUnit.NANOS);
      case TIMESTAMP_WITH_TIME_ZONE -> instant(cell.ticks());
      case JSON -> cell.object().toString();
      case BLOB, GEOMETRY -> bytes((Blob) cell.object());
      case LIST, ARRAY -> list(cell.elements());
      case STRUCT -> struct(cell.fieldNames(), cell.fields());
      case MAP -> map(cell.elements());
      case UNION -> member(cell.fields());
      case VARIANT -> read(cell.content());
      default -> cell.object();
    };
  }

  static LocalDate date(LocalDate date) {
    if (date.equals(DATE_INFINITY)) {
      return LocalDate.MAX;
    }
    return date.equals(DATE_MINUS_INFINITY) ? LocalDate.MIN : date;
  }

  static LocalDateTime wallClock(long ticks, ChronoUnit unit) {
    if (isInfinite(ticks)) {
      return ticks > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(ticks, unit), ZoneOffset.UTC);
  }

  OffsetDateTime instant(long micros) {
    if (isInfinite(micros)) {
      return micros > 0 ? OffsetDateTime.MAX : OffsetDateTime.MIN;
    }
    return OffsetDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), zone);
  }

  private static boolean isInfinite(long ticks) {
    return ticks == Long.MAX_VALUE || ticks == -Long.MAX_VALUE;
  }

  private static byte[] bytes(Blob blob) throws SQLException {
    return blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length());
  }

  private List<@Nullable Object> list(List<Cell> elements) throws SQLException {
    List<@Nullable Object> list = new ArrayList<>(elements.size());
    for (Cell element : elements) {
      list.add(read(element));
    }
    return Collections.unmodifiableList(list);
  }

  private Map<?, ?> struct(List<String> names, List<Cell> fields) throws SQLException {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      struct.put(names.get(i), read(fields.get(i)));
    }
    return Collections.unmodifiableMap(struct);
  }

  private Map<?, ?> map(List<Cell> entries) throws SQLException {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (Cell entry : entries) {
      List<Cell> pair = entry.fields();
      map.put(read(pair.get(0)), read(pair.get(1)));
    }
    return Collections.unmodifiableMap(map);
  }

  private @Nullable Object member(List<Cell> tagAndMembers) throws SQLException {
    int tag = ((Number) tagAndMembers.get(0).object()).intValue();
    return read(tagAndMembers.get(1 + tag));
  }
}
