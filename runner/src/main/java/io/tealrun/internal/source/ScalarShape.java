package io.tealrun.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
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
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Single values of one SQL type, which widens to hold every number exactly. */
final class ScalarShape implements Shape {
  private static final int DECIMAL_DIGITS = 38;
  private static final int DOUBLE_DIGITS = 15;
  private static final HexFormat BLOB_ESCAPES = HexFormat.of().withPrefix("\\x");
  private static final Set<Object> LATEST =
      Set.of(LocalDate.MAX, LocalDateTime.MAX, OffsetDateTime.MAX, Instant.MAX);
  private static final Set<Object> EARLIEST =
      Set.of(LocalDate.MIN, LocalDateTime.MIN, OffsetDateTime.MIN, Instant.MIN);

  /** Numbers come first, each after those that it can hold. */
  private enum Kind {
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
    INTERVAL(Duration.class, Period.class);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Class<?>> classes;

    Kind(Class<?>... classes) {
      this.classes = List.of(classes);
    }
  }

  private static final ClassValue<Optional<Kind>> KINDS =
      new ClassValue<>() {
        @Override
        protected Optional<Kind> computeValue(Class<?> type) {
          Class<?> boxed = MethodType.methodType(type).wrap().returnType();
          return Arrays.stream(Kind.values())
              .filter(
                  kind -> kind.classes.stream().anyMatch(known -> known.isAssignableFrom(boxed)))
              .findFirst();
        }
      };

  private final Slot slot;
  private Kind kind;
  private boolean hasDecimals;
  private long wholeDigits;
  private int scale;

  ScalarShape(Slot slot, Class<?> type) {
    this.slot = slot;
    this.kind = KINDS.get(type).orElseThrow();
  }

  static boolean supports(Class<?> type) {
    return KINDS.get(type).isPresent();
  }

  @Override
  public JsonNode add(Object value) {
    Kind added = KINDS.get(value.getClass()).orElseThrow(() -> slot.conflict(value));
    if (added != kind) {
      Kind wider = added.compareTo(kind) > 0 ? added : kind;
      if (wider.compareTo(Kind.DOUBLE) > 0) {
        throw slot.conflict(value);
      }
      kind = wider == Kind.FLOAT ? Kind.DOUBLE : wider;
    }
    if (added.compareTo(Kind.DECIMAL) <= 0) {
      hasDecimals |= value instanceof BigDecimal;
      measure(value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString()));
    }
    if (kind == Kind.DOUBLE && (hasDecimals || wholeDigits > DOUBLE_DIGITS)) {
      throw slot.error(
          "exact and floating-point numbers are mixed, which would round some. Use one type.");
    }
    return TextNode.valueOf(text(value));
  }

  private void measure(BigDecimal number) {
    scale = Math.max(scale, number.scale());
    if (number.signum() != 0) {
      wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
    }
    if (wholeDigits + scale > DECIMAL_DIGITS) {
      throw slot.error(
          "the numbers so far need %s digits before the point and %s after it, and a DECIMAL holds %s in all. Round them."
              .formatted(wholeDigits, scale, DECIMAL_DIGITS));
    }
  }

  private String text(Object value) {
    if (value instanceof byte[] bytes) {
      return BLOB_ESCAPES.formatHex(bytes);
    } else if (LATEST.contains(value)) {
      return "infinity";
    } else if (EARLIEST.contains(value)) {
      return "-infinity";
    }
    String text = Literals.text(value);
    if (kind == Kind.VARCHAR
        && text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw slot.error("the text holds half of a surrogate pair, which UTF-8 cannot store.");
    }
    return text;
  }

  @Override
  public String type(UnaryOperator<String> leaf) {
    return leaf.apply(
        kind == Kind.DECIMAL ? "DECIMAL(" + DECIMAL_DIGITS + ", " + scale + ")" : kind.name());
  }
}
