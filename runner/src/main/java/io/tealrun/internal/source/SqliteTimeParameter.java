package io.tealrun.internal.source;

import io.tealrun.TealrunException;
import io.tealrun.internal.source.SqliteOperands.Operand;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spells a date or time for SQLite, which compares it as text. It looks at the values on the other
 * side, and chooses a text that sorts among them as the time does.
 */
final class SqliteTimeParameter {
  private static final String IS_ISO =
      "(typeof(x) = 'text' AND x GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*')";

  /** Further off than this, the day alone puts a text in order, whatever its offset. */
  private static final int NEAR_DAYS = 2;

  private final Connection connection;
  private final Placeholder mark;
  private final LocalDateTime clock;
  private final Instant instant;

  private final TreeSet<String> ties = new TreeSet<>();
  private String lastBefore;
  private String firstAfter;
  private boolean hasMillis;
  private boolean hasText;

  SqliteTimeParameter(Connection connection, Placeholder mark, ZoneId zone) {
    this.connection = connection;
    this.mark = mark;
    clock = mark.clock(zone);
    Instant given = mark.instant();
    instant = given == null ? clock.atZone(zone).toInstant() : given;
    lastBefore = clock.toLocalDate().minusDays(NEAR_DAYS).toString();
    firstAfter =
        clock.getYear() < 9999 ? clock.toLocalDate().plusDays(NEAR_DAYS + 1).toString() : ":";
  }

  /** The text or number to bind. */
  Object value(SqliteOperands operands) throws SQLException {
    Comparison comparison = mark.comparison();
    if ((calls(SqliteWatermarks.CONVERSIONS) && !calls("datetime")) || calls("replace")) {
      return usual(); // The query spells it itself.
    }
    List<Operand> compared = operands.certain(comparison);
    if (compared.isEmpty()) {
      compared = timesAmong(operands.possible(comparison));
    }
    for (Operand operand : compared) {
      scan(operand);
    }
    Object value = choose();
    if (value == null) {
      throw refusal(
          compared.get(0),
          "its times are not spelled alike, or not as the query spells the parameter");
    }
    return value;
  }

  private boolean calls(String... functions) {
    return SqliteWatermarks.callsAround(mark).stream().anyMatch(call -> call.isAny(functions));
  }

  /** Those that hold times, or all if none does. */
  private List<Operand> timesAmong(List<Operand> columns) throws SQLException {
    List<Operand> times = new ArrayList<>();
    for (Operand column : columns) {
      try (Statement statement = connection.createStatement();
          ResultSet first = select(statement, column, IS_ISO + " LIMIT 1")) {
        if (declaredType(first).matches("(?i)DATE.*|TIMESTAMP.*") || first.next()) {
          times.add(column);
        }
      }
    }
    return times.isEmpty() ? columns : times;
  }

  private void scan(Operand operand) throws SQLException {
    LocalDate day = clock.toLocalDate();
    String near =
        "substr(x, 1, 10) BETWEEN '%s' AND '%s'"
            .formatted(
                day.minusDays(NEAR_DAYS), day.getYear() < 9999 ? day.plusDays(NEAR_DAYS) : ":");
    try (Statement statement = connection.createStatement()) {
      try (ResultSet rows =
          select(statement, operand, "x <> '' AND (NOT " + IS_ISO + " OR " + near + ")")) {
        boolean mayCount = declaredType(rows).matches("(?i)DATETIME.*|TIMESTAMP.*");
        while (rows.next()) {
          Object value = rows.getObject(1);
          if (mayCount && SqliteTimes.isMillis(value)) {
            hasMillis = true;
          } else if (value instanceof String text) {
            place(text, operand);
          } else {
            throw refusal(operand, "it holds numbers, which SQLite puts before every text");
          }
        }
      }
      if (hasMillis) {
        try (ResultSet text = select(statement, operand, IS_ISO + " LIMIT 1")) {
          hasText |= text.next();
        }
      }
    }
  }

  private static ResultSet select(Statement statement, Operand operand, String condition)
      throws SQLException {
    return statement.executeQuery("SELECT x FROM (" + operand.query() + ") WHERE " + condition);
  }

  private static String declaredType(ResultSet rows) throws SQLException {
    return rows.getMetaData().getColumnTypeName(1);
  }

  private void place(String text, Operand operand) {
    int order;
    try {
      order = order(SqliteTimes.parse(text));
    } catch (UnloadableValueException notATime) {
      throw refusal(operand, "it has text that is not a time such as 2024-01-31 10:00:00");
    }
    hasText = true;
    if (order == 0) {
      ties.add(text);
    } else if (order < 0 && text.compareTo(lastBefore) > 0) {
      lastBefore = text;
    } else if (order > 0 && text.compareTo(firstAfter) < 0) {
      firstAfter = text;
    }
  }

  private int order(TemporalAccessor time) {
    // A watermark was cut when it was loaded, and stands for all of its microsecond.
    ChronoUnit unit = mark.isWatermark() ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    return time instanceof OffsetDateTime zoned
        ? zoned.toInstant().truncatedTo(unit).compareTo(instant)
        : SqliteTimes.clock(time).truncatedTo(unit).compareTo(clock);
  }

  /** Null if nothing sorts as the time does. */
  private @Nullable Object choose() {
    if (calls("datetime")) {
      // Its result is to the second and has a space, whatever is bound.
      boolean alike =
          Stream.concat(ties.stream(), Stream.of(lastBefore, firstAfter))
              .noneMatch(text -> text.contains("T"));
      return alike && !hasMillis ? usual() : null;
    } else if (hasMillis) {
      long millis = instant.toEpochMilli();
      Object number =
          instant.equals(Instant.ofEpochMilli(millis)) ? (Object) millis : (Object) (millis + 0.5);
      return hasText ? null : number;
    } else if (ties.isEmpty()) {
      return Stream.of(usual(), usual().replace(' ', 'T'), lastBefore + " ")
          .filter(this::isInOrder)
          .findFirst()
          .orElse(null);
    } else if (!isInOrder(ties.first())
        || !isInOrder(ties.last())
        || (ties.size() > 1 && !mark.comparison().isByOrder())) {
      return null;
    }
    return mark.comparison().groupsWithLower() ? ties.last() : ties.first();
  }

  private boolean isInOrder(String text) {
    return lastBefore.compareTo(text) < 0 && text.compareTo(firstAfter) < 0;
  }

  private String usual() {
    return mark.value() instanceof LocalDate day
        ? day.toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(clock).replace('T', ' ');
  }

  private TealrunException refusal(Operand operand, String reason) {
    String remedy =
        mark.isWatermark()
            ? "Take the watermark from a number that the query both selects and compares: the column itself if it holds numbers, or else julianday(%1$s), which tells milliseconds apart."
            : "Convert the column to text such as 2024-01-31 10:00:00.000, or spell the parameter with strftime.";
    return new TealrunException(
        ("Column %1$s is compared with the time $%2$s, but %3$s. " + remedy)
            .formatted(operand.name(), mark.name(), reason));
  }
}
