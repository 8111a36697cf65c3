package io.tealrun.internal.source;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * The SQL types that a {@link Shape} can have, with the Java classes whose single values get each.
 * Numbers come first, each after those that it can hold.
 */
enum Kind {
  TINYINT(Byte.class),
  SMALLINT(Short.class),
  INTEGER(Integer.class, Year.class),
  BIGINT(Long.class),
  DECIMAL(BigDecimal.class, BigInteger.class),
  FLOAT(Float.class),
  DOUBLE(Double.class),
  BOOLEAN(Boolean.class),
  VARCHAR(
      CharSequence.class,
      Character.class,
      Enum.class,
      Path.class,
      URI.class,
      ZoneId.class,
      YearMonth.class),
  UUID(UUID.class),
  BLOB(byte[].class),
  DATE(LocalDate.class, java.sql.Date.class),
  TIME(LocalTime.class),
  TIMETZ(OffsetTime.class),
  TIMESTAMP(LocalDateTime.class, java.sql.Timestamp.class),
  TIMESTAMPTZ(Instant.class, OffsetDateTime.class, ZonedDateTime.class),
  INTERVAL(Duration.class, Period.class),
  LIST,
  MAP,
  STRUCT,
  /** Values of any kind, kept as JSON text. */
  JSON,
  /** Only nulls so far. */
  UNKNOWN;

  private static final ClassValue<Kind> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
          Class<?> boxed = MethodType.methodType(type).wrap().returnType();
          return Arrays.stream(values())
              .filter(kind -> kind.classes.stream().anyMatch(it -> it.isAssignableFrom(boxed)))
              .findFirst()
              .orElse(UNKNOWN);
        }
      };

  @SuppressWarnings("ImmutableEnumChecker") // It cannot tell that List.of is immutable.
  private final List<Class<?>> classes;

  Kind(Class<?>... classes) {
    this.classes = List.of(classes);
  }

  /** {@link #UNKNOWN} for a class that is not that of a single value. */
  static Kind of(Class<?> type) {
    return OF_CLASS.get(type);
  }

  boolean isExactNumber() {
    return compareTo(DECIMAL) <= 0;
  }

  boolean isNumber() {
    return compareTo(DOUBLE) <= 0;
  }

  boolean isScalar() {
    return compareTo(LIST) < 0;
  }
}
