package io.tealrun.internal.source;

import io.tealrun.internal.source.Shape.Kind;
import io.tealrun.internal.sql.Literals;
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
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Gives single Java values their SQL types, and the text that DuckDB casts to those exactly. */
final class JavaScalars {
  private static final int DOUBLE_DIGITS = 15;
  private static final HexFormat BLOB_ESCAPES = HexFormat.of().withPrefix("\\x");
  private static final Set<Object> LATEST =
      Set.of(LocalDate.MAX, LocalDateTime.MAX, OffsetDateTime.MAX, Instant.MAX);
  private static final Set<Object> EARLIEST =
      Set.of(LocalDate.MIN, LocalDateTime.MIN, OffsetDateTime.MIN, Instant.MIN);

  private static final ClassValue<Kind> KINDS =
      new ClassValue<>() {
        @Override
        protected Kind computeValue(Class<?> type) {
          Class<?> boxed = MethodType.methodType(type).wrap().returnType();
          return Arrays.stream(Kind.values())
              .filter(kind -> classes(kind).stream().anyMatch(it -> it.isAssignableFrom(boxed)))
              .findFirst()
              .orElse(Kind.UNKNOWN);
        }
      };

  private JavaScalars() {}

  private static List<Class<?>> classes(Kind kind) {
    return switch (kind) {
      case TINYINT -> List.of(Byte.class);
      case SMALLINT -> List.of(Short.class);
      case INTEGER -> List.of(Integer.class, Year.class);
      case BIGINT -> List.of(Long.class);
      case DECIMAL -> List.of(BigDecimal.class, BigInteger.class);
      case FLOAT -> List.of(Float.class);
      case DOUBLE -> List.of(Double.class);
      case BOOLEAN -> List.of(Boolean.class);
      case VARCHAR ->
          List.of(
              CharSequence.class,
              Character.class,
              Enum.class,
              Path.class,
              URI.class,
              ZoneId.class,
              YearMonth.class);
      case UUID -> List.of(UUID.class);
      case BLOB -> List.of(byte[].class);
      case DATE -> List.of(LocalDate.class, java.sql.Date.class);
      case TIME -> List.of(LocalTime.class);
      case TIMETZ -> List.of(OffsetTime.class);
      case TIMESTAMP -> List.of(LocalDateTime.class, java.sql.Timestamp.class);
      case TIMESTAMPTZ -> List.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class);
      case INTERVAL -> List.of(Duration.class, Period.class);
      case LIST, MAP, STRUCT, JSON, UNKNOWN -> List.of();
    };
  }

  /** {@link Kind#UNKNOWN} for a class that is not that of a single value. */
  static Kind kindOf(Class<?> type) {
    return KINDS.get(type);
  }

  /** Widens the shape to hold the value, and returns the value's text. */
  static String add(Shape shape, Object value) {
    Kind seen = kindOf(value.getClass());
    if (!shape.widen(seen)) {
      throw BadValueException.conflict(shape, value);
    }
    if (seen.isExactNumber()) {
      addNumber(shape, value);
    }
    if (shape.kind() == Kind.DOUBLE
        && (shape.hasFractions() || shape.digits().whole() > DOUBLE_DIGITS)) {
      throw new BadValueException(
          shape.path(),
          "exact and floating-point numbers are mixed, which would round some. Use one type.");
    }
    return text(shape, value);
  }

  private static void addNumber(Shape shape, Object value) {
    BigDecimal number =
        value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString());
    if (!shape.addNumber(number, value instanceof BigDecimal)) {
      throw new BadValueException(
          shape.path(),
          "the numbers so far need %s digits before the point and %s after it, and a DECIMAL holds %s in all. Round them."
              .formatted(shape.digits().whole(), shape.digits().scale(), DecimalDigits.MAX));
    }
  }

  private static String text(Shape shape, Object value) {
    if (value instanceof byte[] bytes) {
      return BLOB_ESCAPES.formatHex(bytes);
    } else if (LATEST.contains(value)) {
      return "infinity";
    } else if (EARLIEST.contains(value)) {
      return "-infinity";
    }
    String text = Literals.text(value);
    if (shape.kind() == Kind.VARCHAR
        && text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new BadValueException(
          shape.path(), "the text holds half of a surrogate pair, which UTF-8 cannot store.");
    }
    return text;
  }
}
