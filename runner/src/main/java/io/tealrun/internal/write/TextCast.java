package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;

/**
 * Converts text that is an ordinary spelling of a value which the target type holds. DuckDB's casts
 * take far more: they read {@code 007}, {@code +7}, {@code 0x7} and {@code 7.4} all as 7, and
 * ignore a time's offset or whatever else follows it.
 *
 * @param text the SQL of a VARCHAR
 */
record TextCast(String text, DeltaType to, String column, WallClocks wallClocks) {
  private static final String DECIMAL = "0|-?[1-9]\\d*|-?(0|[1-9]\\d*)?\\.\\d+";

  /** With a point or a signed exponent, as programs print it. {@code 12E3} may well be a code. */
  private static final String SCIENTIFIC = "-?(0|[1-9]\\d*)(\\.\\d+[eE][+-]?|[eE][+-])\\d+";

  private static final String FLOATING_ONLY = "-0|-?[1-9][eE]\\d+|(?i:nan|[+-]?inf(inity)?)";

  /** Only a byte that is not a printable character, or is the backslash, has an escape. */
  private static final String BYTES = "([^\\\\]|\\\\x([0189A-F][0-9A-F]|5C|7F))*";

  private static final String DAY = "-?\\d{4,}[-/]\\d\\d?[-/]\\d\\d?( \\(BC\\))?";
  private static final String TIME = "[T ]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?";
  private static final String WALL_CLOCK = DAY + "(" + TIME + ")?";
  private static final String WITH_OFFSET = DAY + TIME + "(Z|[+-][01]\\d(:?[0-5]\\d){0,2})";
  private static final String ZONE_NAME = "[A-Za-z][\\w/+:-]*";
  private static final String WITH_ZONE_NAME = DAY + TIME + " " + ZONE_NAME;

  /** The SQL of the value, which is NULL for text that is refused. */
  String orNull() {
    if (to instanceof Decimal decimal) {
      return exactNumber(decimal.scale());
    }
    return switch ((Primitive) to) {
      case BYTE, SHORT, INTEGER, LONG -> exactNumber(0);
      case FLOAT -> floatingNumber(6);
      case DOUBLE -> floatingNumber(15);
      case BOOLEAN -> when(matches("(?i)true|false"), as(to));
      case BINARY -> when(matches(BYTES), as(to));
      case DATE -> date();
      case TIMESTAMP_NTZ -> wallClock();
      case TIMESTAMP -> instant();
      default -> "NULL::" + to.sql();
    };
  }

  private String exactNumber(int scale) {
    String fraction = scale == 0 ? "\\.0+" : "\\.\\d{1," + scale + "}0*";
    return number(matches("0|-?[1-9]\\d*|-?(0|[1-9]\\d*)?" + fraction), SCIENTIFIC);
  }

  /** The type tells apart all numbers of up to {@code safeDigits} digits. */
  private String floatingNumber(int safeDigits) {
    return number(
        "strlen(" + text + ") <= " + safeDigits + " AND " + matches(DECIMAL),
        String.join("|", DECIMAL, SCIENTIFIC, FLOATING_ONLY));
  }

  /** Text of another spelling than the surely exact one must come back with the same digits. */
  private String number(String surelyExact, String otherSpellings) {
    return "CASE WHEN %s THEN %s WHEN %s AND %s IS NOT DISTINCT FROM %s THEN %s END"
        .formatted(
            surelyExact,
            as(to),
            matches(otherSpellings),
            significantDigits(text),
            significantDigits(as(to) + "::VARCHAR"),
            as(to));
  }

  private static String significantDigits(String number) {
    return "trim(replace(regexp_extract(" + number + ", '[0-9.]+'), '.', ''), '0')";
  }

  private String date() {
    return "CASE WHEN %s THEN %s WHEN %s IS NOT DISTINCT FROM %s THEN %s END"
        .formatted(matches(DAY), as(to), wallClock(), as(to), as(to));
  }

  /** An offset can be dropped only if it is the one that the session's zone would put back. */
  private String wallClock() {
    String wallClock = as(Primitive.TIMESTAMP_NTZ);
    return "CASE WHEN %s THEN %s WHEN %s IS NOT DISTINCT FROM CAST(%s AS TIMESTAMPTZ) THEN %s END"
        .formatted(matches(WALL_CLOCK), wallClock, zonedInstant(), wallClock, wallClock);
  }

  private String instant() {
    return "CASE WHEN %s THEN %s ELSE %s END"
        .formatted(
            matches(WALL_CLOCK),
            wallClocks.instant(as(Primitive.TIMESTAMP_NTZ), column),
            zonedInstant());
  }

  /** For text that gives its own offset or zone. A named zone too has times that do not exist. */
  private String zonedInstant() {
    String instant = as(Primitive.TIMESTAMP);
    String exists =
        "timezone(regexp_extract(%s, '\\S+$'), %s) IS NOT DISTINCT FROM %s"
            .formatted(text, instant, as(Primitive.TIMESTAMP_NTZ));
    return "CASE WHEN %s THEN %s WHEN %s AND %s IS NOT NULL THEN %s END"
        .formatted(
            matches(WITH_OFFSET), instant, matches(WITH_ZONE_NAME), instant, when(exists, instant));
  }

  private String matches(String pattern) {
    return "regexp_full_match(" + text + ", " + string(pattern) + ")";
  }

  private String as(DeltaType type) {
    return "TRY_CAST(" + text + " AS " + type.sql() + ")";
  }

  private static String when(String condition, String value) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
  }
}
