package io.tealrun.internal.source;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value to bind in a database's query.
 *
 * @param isWatermark whether it came from a table, where digits below a microsecond were cut
 */
record Placeholder(
    String name, @Nullable Object value, boolean isWatermark, Comparison comparison) {
  Placeholder with(Object other) {
    return new Placeholder(name, other, isWatermark, comparison);
  }

  Placeholder plus(Duration amount) {
    return value instanceof Temporal time ? with(time.plus(amount)) : this;
  }

  /** A date or timestamp as the clocks of that zone show it. */
  LocalDateTime clock(ZoneId zone) {
    Instant instant = instant();
    if (instant != null) {
      return LocalDateTime.ofInstant(instant, zone);
    }
    return value instanceof LocalDate day
        ? day.atStartOfDay()
        : (LocalDateTime) Objects.requireNonNull(value);
  }

  @Nullable Instant instant() {
    if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant();
    }
    return value instanceof Instant instant ? instant : null;
  }

  boolean isTimestamp() {
    return value instanceof LocalDateTime || instant() != null;
  }
}
