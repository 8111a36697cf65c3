package io.tealrun.internal.duckdb;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.UUID;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Adds rows of Java values, each of its column's exact type, to a table. For one thread. */
public final class RowAppender implements AutoCloseable {
  /** The driver holds rows in native memory, outside DuckDB's limit, until they are flushed. */
  private static final int BATCH_CHARS = 16 << 20;

  private final DuckDBAppender appender;
  private final Runnable checkCancelled;
  private long pendingChars;

  RowAppender(DuckDBAppender appender, Runnable checkCancelled) {
    this.appender = appender;
    this.checkCancelled = checkCancelled;
  }

  public void add(@Nullable Object... row) {
    checkCancelled.run();
    try {
      appender.beginRow();
      for (Object value : row) {
        append(value);
      }
      appender.endRow();
      if (pendingChars > BATCH_CHARS) {
        flush();
      }
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }

  private void append(@Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
    } else if (value instanceof String text) {
      appender.append(text);
      pendingChars += text.length();
    } else if (value instanceof Long number) {
      appender.append(number);
    } else if (value instanceof Integer number) {
      appender.append(number);
    } else if (value instanceof Short number) {
      appender.append(number);
    } else if (value instanceof Double number) {
      appender.append(number);
    } else if (value instanceof Float number) {
      appender.append(number);
    } else if (value instanceof BigDecimal number) {
      appender.append(number);
    } else if (value instanceof Boolean flag) {
      appender.append(flag);
    } else if (value instanceof LocalDate date) {
      appender.appendEpochDays(days(date));
    } else if (value instanceof LocalDateTime time) {
      appender.appendEpochMicros(micros(time));
    } else if (value instanceof OffsetDateTime time) {
      appender.appendEpochMicros(micros(time));
    } else if (value instanceof Instant time) {
      appender.appendEpochMicros(micros(time));
    } else if (value instanceof UUID id) {
      appender.append(id);
    } else if (value instanceof long[] numbers) {
      appender.append(numbers);
      pendingChars += (long) Long.BYTES * numbers.length;
    } else if (value instanceof byte[] bytes) {
      appender.append(bytes);
    } else {
      appender.append((Collection<?>) value);
    }
  }

  /** Whether a date or a timestamp is in DuckDB's range, or stands for an infinity. */
  public static boolean canStore(Temporal time) {
    try {
      long unused = time instanceof LocalDate date ? days(date) : micros(time);
      return true;
    } catch (ArithmeticException e) {
      return false;
    }
  }

  private static int days(LocalDate date) {
    long days = date.toEpochDay();
    return Math.abs(days) < Integer.MAX_VALUE ? (int) days : infinity(date) * Integer.MAX_VALUE;
  }

  private static long micros(Temporal time) {
    long seconds =
        time instanceof LocalDateTime clock
            ? clock.toEpochSecond(ZoneOffset.UTC)
            : time.getLong(ChronoField.INSTANT_SECONDS);
    return Math.abs(seconds) < Long.MAX_VALUE / 1_000_000
        ? seconds * 1_000_000 + time.getLong(ChronoField.MICRO_OF_SECOND)
        : infinity(time) * Long.MAX_VALUE;
  }

  /** The sign of the infinity that a value beyond DuckDB's range has to be. */
  private static int infinity(Temporal time) {
    String infinity = JavaValues.infinity(time);
    if (infinity == null) {
      throw new ArithmeticException(time + " is out of range");
    }
    return infinity.startsWith("-") ? -1 : 1;
  }

  /** Stores the rows added so far. Closing would too, but keep quiet about a failure. */
  public void flush() {
    try {
      appender.flush();
      pendingChars = 0;
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }

  @Override
  public void close() {
    try {
      appender.close();
    } catch (SQLException e) {
      throw new DuckException(e);
    }
  }
}
