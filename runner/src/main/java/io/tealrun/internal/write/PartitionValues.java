package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.QueryException;
import io.tealrun.TealrunException;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Partition values on their way to the log. DuckDB groups rows by a key whose text depends on no
 * setting, and that text is turned into the protocol's once for each file.
 */
final class PartitionValues {
  private static final Pattern PLAIN_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);
  private static final DateTimeFormatter WALL_CLOCK =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private PartitionValues() {}

  static void checkType(Field column) {
    if (VoidColumns.isVoid(column)) {
      throw refusal(column, "nothing but NULL, for it is void. Give it a type in the query");
    } else if (column.type().isNested()) {
      throw new QueryException(
          "Column "
              + column.name()
              + " is "
              + column.type().sql()
              + ", and a partition column must hold single values.");
    }
  }

  /** The SQL of a column's key. Two keys are equal only if the values are the same. */
  static String key(Field column) {
    String value = identifier(column.physicalName());
    if (!(column.type() instanceof Primitive type)) {
      return value;
    }
    return switch (type) {
      case FLOAT, DOUBLE -> value + "::VARCHAR"; // As numbers, 0.0 and -0.0 are equal.
      case BINARY -> "hex(" + value + ")";
      case TIMESTAMP, TIMESTAMP_NTZ ->
          "CASE WHEN NOT isfinite("
              + value
              + ") THEN "
              + Long.MAX_VALUE
              + " ELSE epoch_us("
              + value
              + ") END";
      default -> value;
    };
  }

  /** The log's spelling of the value that has this key. */
  static String serialize(Field column, String key) {
    if (key.isEmpty()) {
      throw refusal(
          column,
          "an empty value, which Delta would read back as NULL. Replace it, as in nullif("
              + column.name()
              + ", '')");
    }
    if (!(column.type() instanceof Primitive type)) {
      return new BigDecimal(key).toPlainString();
    }
    return switch (type) {
      case FLOAT, DOUBLE -> key.endsWith("nan") ? "NaN" : key.replace("inf", "Infinity");
      case BINARY -> text(column, HexFormat.of().parseHex(key));
      case DATE ->
          Optional.of(key)
              .filter(PLAIN_DATE.asMatchPredicate())
              .orElseThrow(() -> outOfRange(column));
      case TIMESTAMP -> INSTANT.format(time(column, key));
      case TIMESTAMP_NTZ -> WALL_CLOCK.format(time(column, key));
      default -> key;
    };
  }

  private static OffsetDateTime time(Field column, String micros) {
    OffsetDateTime time =
        Instant.EPOCH.plus(Long.parseLong(micros), ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    if (time.getYear() < 1 || time.getYear() > 9999) {
      throw outOfRange(column);
    }
    return time;
  }

  /** Spark and Kernel take a binary partition value to be the UTF-8 of the log's text. */
  private static String text(Field column, byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
      throw refusal(
          column,
          "bytes that are not UTF-8, which the log cannot store. Partition by hex("
              + column.name()
              + ")");
    }
    return text;
  }

  private static TealrunException outOfRange(Field column) {
    return refusal(
        column,
        "a date or time that is infinite or outside the years 1 to 9999. Replace it with NULL or a real date");
  }

  private static TealrunException refusal(Field column, String what) {
    return new QueryException("Partition column " + column.name() + " holds " + what + ".");
  }
}
