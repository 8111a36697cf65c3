package io.tealrun.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.util.Secrets;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a value looks in one cell of a table on a terminal. */
final class CellText {
  private static final int MAX_CHARACTERS = 60;
  private static final DateTimeFormatter WALL_CLOCK =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");
  private static final Pattern NO_WIDTH = Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}]");

  /** East Asian scripts and emoji, which terminals draw two columns wide. */
  private static final Pattern DOUBLE_WIDTH =
      Pattern.compile(
          "[\\p{IsHan}\\x{3000}-\\x{30FF}\\x{AC00}-\\x{D7A3}\\x{FF01}-\\x{FF60}\\x{1F300}-\\x{1FAFF}&&\\P{Mn}]");

  private CellText() {}

  static String of(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Double number && Math.abs(number) >= 1e7 && Math.abs(number) < 1e16) {
      return BigDecimal.valueOf(number)
          .toPlainString(); // Java would print twelve million as 1.2E7.
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(CellText::of).collect(joining(", ", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> of(entry.getKey()) + ": " + of(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    return value instanceof Temporal time ? temporal(time) : value.toString();
  }

  private static String temporal(Temporal time) {
    String infinity = JavaValues.infinity(time);
    if (infinity != null) {
      return infinity;
    }
    if (time instanceof OffsetDateTime instant) {
      return WALL_CLOCK.format(instant) + instant.getOffset();
    }
    if (time instanceof LocalTime) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return time instanceof LocalDateTime ? WALL_CLOCK.format(time) : time.toString();
  }

  /** The text on one line, cut if it is long. Secrets are masked first, while they are whole. */
  static String fit(String whole) {
    String text = Secrets.mask(whole);
    if (text.codePointCount(0, text.length()) <= MAX_CHARACTERS) {
      return escape(text);
    }
    return escape(text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS - 1))) + "…";
  }

  /** Text from {@link #fit}, within that many terminal columns. */
  static String cut(String text, int columns) {
    if (width(text) <= columns) {
      return text;
    }
    int end = text.length();
    while (end > 0 && width(text.substring(0, end)) >= columns) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end) + "…";
  }

  /** Spells out the characters that a terminal would obey instead of showing. */
  static String escape(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(spell(found.group().charAt(0))));
  }

  private static String spell(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(control);
    };
  }

  /** How many terminal columns the text takes. */
  static int width(String text) {
    return text.codePointCount(0, text.length())
        + count(DOUBLE_WIDTH, text)
        - count(NO_WIDTH, text);
  }

  private static int count(Pattern characters, String text) {
    return (int) characters.matcher(text).results().count();
  }
}
