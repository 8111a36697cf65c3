package io.tealrun.internal.expression;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.sql.Quote;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spark's dates and times, in a session's time zone. An instant has one wall clock in any zone. The
 * other way is taken in UTC only, because the engines settle a repeated hour differently.
 */
record Times(String zone) {
  private static final Pattern LITERAL =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?)(Z|[+-]\\d\\d(?::\\d\\d)?)?)?");
  private static final Pattern FORMAT_PART = Pattern.compile("(?s)'[^'%]+'(?!')|([a-zA-Z])\\1*|.");
  private static final Map<String, String> FORMATS =
      Map.of(
          "yyyy", "%Y", "yy", "%y", "MM", "%m", "M", "%-m", "dd", "%d", "d", "%-d", "HH", "%H",
          "mm", "%M", "ss", "%S", "SSS", "%g");

  private boolean isUtc() {
    return zone.matches("(Etc/)?(UTC|GMT)");
  }

  Term wallClock(Term value, String user) {
    if (!value.isTemporal()) {
      throw value.unfit(user);
    } else if (!value.is(Primitive.TIMESTAMP)) {
      return Term.of(Primitive.TIMESTAMP_NTZ, "%s", value).typed();
    }
    return isUtc()
        ? Term.of(Primitive.TIMESTAMP_NTZ, "make_timestamp(epoch_us(%s))", value)
        : Term.of(Primitive.TIMESTAMP_NTZ, "timezone(%s, %s)", Quote.string(zone), value);
  }

  private Term instant(Term wallClock, String user) {
    if (!isUtc()) {
      throw new UntranslatableException(user + " in the time zone " + zone + " rather than UTC");
    }
    return Term.of(Primitive.TIMESTAMP, "make_timestamptz(epoch_us(%s))", wallClock);
  }

  Term cast(Term value, DeltaType to) {
    if (value.is(to)) {
      return value;
    }
    Term wallClock = wallClock(value, "a cast");
    return to == Primitive.TIMESTAMP
        ? instant(wallClock, "a cast of " + value.type().sql() + " to an instant")
        : Term.of(to, "%s", wallClock).typed();
  }

  Term literal(String text, DeltaType type) {
    Matcher parts = LITERAL.matcher(text);
    String problem = "'" + text + "' as a " + type.sql();
    if (!parts.matches()
        || (type == Primitive.DATE && parts.group(2) != null)
        || (type != Primitive.TIMESTAMP && parts.group(3) != null)) {
      throw new UntranslatableException(problem);
    }
    try {
      LocalDateTime time =
          LocalDateTime.parse(
              parts.group(1) + "T" + (parts.group(2) == null ? "00:00" : parts.group(2)));
      List<ZoneOffset> offsets =
          type != Primitive.TIMESTAMP
              ? List.of(ZoneOffset.UTC)
              : ZoneId.of(parts.group(3) == null ? zone : parts.group(3))
                  .getRules()
                  .getValidOffsets(time);
      if (offsets.size() != 1) {
        throw new UntranslatableException(problem + ", a time that clocks skip or repeat");
      }
      long micros =
          time.toEpochSecond(offsets.get(0)) * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
      return Term.of(
              type,
              "%s(%s::BIGINT)",
              type == Primitive.TIMESTAMP ? "make_timestamptz" : "make_timestamp",
              "(" + micros + ")")
          .typed();
    } catch (DateTimeException e) {
      throw new UntranslatableException(problem);
    }
  }

  /** What Spark takes for an instant goes there and back if it is none, which may change it. */
  Term format(Term value, String pattern) {
    boolean keepsWallClock = value.is(Primitive.DATE) && !pattern.matches("(?s).*[Hms].*");
    Term wallClock =
        wallClock(
            keepsWallClock || !value.isTemporal() ? value : cast(value, Primitive.TIMESTAMP),
            "date_format");
    String format =
        FORMAT_PART
            .matcher(pattern)
            .replaceAll(part -> Matcher.quoteReplacement(formatPart(part.group())));
    return Term.of(
        Primitive.STRING,
        "strftime(%s, %s)",
        wallClock.failingIf(
            "year(%s) NOT BETWEEN 1 AND 9999", "a date outside the years 1 to 9999"),
        Quote.string(format));
  }

  private static String formatPart(String part) {
    if (part.length() > 2 && part.startsWith("'")) {
      return part.substring(1, part.length() - 1);
    } else if (!part.matches("[-/:._, ]") && !FORMATS.containsKey(part)) {
      throw new UntranslatableException("date_format with " + part + " in its pattern");
    }
    return FORMATS.getOrDefault(part, part);
  }

  /** The start of a unit of time, as a DATE or as an instant. */
  Term truncate(Term value, String unit, DeltaType type, String user) {
    String name =
        switch (unit.toLowerCase(Locale.ROOT)) {
          case "yyyy", "yy" -> "year";
          case "mon", "mm" -> "month";
          case "dd" -> "day";
          default -> unit.toLowerCase(Locale.ROOT);
        };
    if (!name.matches(
        "year|quarter|month|week" + (type == Primitive.DATE ? "" : "|day|hour|minute|second"))) {
      throw new UntranslatableException(user + " to " + unit);
    }
    Term start =
        Term.of(Primitive.TIMESTAMP_NTZ, "date_trunc('%s', %s)", name, wallClock(value, user));
    return type == Primitive.DATE ? cast(start, type) : instant(start, user);
  }
}
