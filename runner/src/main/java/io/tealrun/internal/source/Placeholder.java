package io.tealrun.internal.source;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A value to bind in a database's query.
 *
 * @param coversCutDigits whether it is a watermark that stands for all of its microsecond. It came
 *     from a table, where digits below that were cut, so the row that gave it is later than it in
 *     the database.
 * @param column the column that it is compared with, if that is a bare name
 */
record Placeholder(@Nullable Object value, boolean coversCutDigits, @Nullable String column) {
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
