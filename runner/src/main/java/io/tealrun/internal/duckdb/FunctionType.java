package io.tealrun.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.Literals;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBWritableVector;

/**
 * A Java type that a {@link SqlFunction} can take or give, and how its values cross into DuckDB.
 */
enum FunctionType {
  STRING(String.class, DuckDBColumnType.VARCHAR),
  BOOLEAN(Boolean.class, DuckDBColumnType.BOOLEAN),
  INTEGER(Integer.class, DuckDBColumnType.INTEGER),
  LONG(Long.class, DuckDBColumnType.BIGINT),
  FLOAT(Float.class, DuckDBColumnType.FLOAT),
  DOUBLE(Double.class, DuckDBColumnType.DOUBLE),
  DATE(LocalDate.class, DuckDBColumnType.DATE),
  WALL_CLOCK(LocalDateTime.class, DuckDBColumnType.TIMESTAMP),
  INSTANT(Instant.class, DuckDBColumnType.TIMESTAMP_WITH_TIME_ZONE),
  /** It comes as text, since no one DECIMAL holds them all. */
  DECIMAL(BigDecimal.class, DuckDBColumnType.VARCHAR);

  private final Class<?> javaType;
  final DuckDBColumnType duckType;

  FunctionType(Class<?> javaType, DuckDBColumnType duckType) {
    this.javaType = javaType;
    this.duckType = duckType;
  }

  static FunctionType of(Class<?> type, String function) {
    return Stream.of(values())
        .filter(known -> known.javaType.equals(Conversions.boxed(type)))
        .findFirst()
        .orElseThrow(
            () ->
                new QueryException(
                    "Function %s cannot take or give a %s. Use one of %s. Anything else can travel as JSON text."
                        .formatted(
                            function,
                            type.getSimpleName(),
                            Stream.of(values())
                                .map(known -> known.javaType.getSimpleName())
                                .collect(joining(", ")))));
  }

  /** The SQL that hands an argument over. */
  String passed(String argument) {
    return this == DECIMAL ? argument + "::VARCHAR" : argument;
  }

  Object read(Object value) {
    return switch (this) {
      case DECIMAL -> new BigDecimal((String) value);
      case INSTANT -> ((OffsetDateTime) value).toInstant();
      default -> value;
    };
  }

  void write(DuckDBWritableVector results, int row, Object value) {
    if (value instanceof Temporal time
        && (JavaValues.infinity(time) != null || !RowAppender.canStore(time))) {
      throw new IllegalArgumentException("it gave a date or time that DuckDB cannot hold");
    } else if (value instanceof Temporal time
        && this != DATE
        && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      throw new IllegalArgumentException(
          "it gave a time with digits below the microsecond. Truncate it");
    } else if (value instanceof String text && Literals.hasHalfAPair(text)) {
      throw new IllegalArgumentException(
          "it gave half of a surrogate pair, which UTF-8 cannot store");
    }
    switch (this) {
      case STRING -> results.setString(row, (String) value);
      case BOOLEAN -> results.setBoolean(row, (Boolean) value);
      case INTEGER -> results.setInt(row, (Integer) value);
      case LONG -> results.setLong(row, (Long) value);
      case FLOAT -> results.setFloat(row, (Float) value);
      case DOUBLE -> results.setDouble(row, (Double) value);
      case DATE -> results.setDate(row, (LocalDate) value);
      case WALL_CLOCK -> results.setTimestamp(row, (LocalDateTime) value);
      case INSTANT -> results.setOffsetDateTime(row, ((Instant) value).atOffset(ZoneOffset.UTC));
      case DECIMAL ->
          throw new IllegalStateException("A decimal result was refused when it was declared.");
    }
  }
}
