package io.tealrun.internal.formats;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Chooses the type that holds every value of a column, and finds the values that a type does not.
 */
final class ColumnTypes {
  static final String TEXT = "VARCHAR";

  private static final int LONG_DIGITS = 19;

  /** DuckDB computes with decimals of up to so many digits as fast as with integers. */
  private static final int FAST_PRECISION = 18;

  private static final Pattern INTEGER =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM");
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
  private static final String ZONED = "TIMESTAMP WITH TIME ZONE";

  private ColumnTypes() {}

  /**
   * The type for a column whose numbers and dates are, or will be, spelled as DuckDB reads them.
   * Where a value could be changed by it, that is text.
   */
  static String infer(String column, ColumnProfile values, TargetTypes target) {
    String wanted = target.binding(column);
    if (values.isEmpty() && target.of(column).isEmpty()) {
      values.restOn(ColumnProfile.Basis.NOTHING);
      return TEXT;
    } else if (values.isEmpty()) {
      return target.of(column);
    } else if (staysText(column, values, target)) {
      return TEXT;
    } else if (values.hasOnly(Spelling.NUMBERS) && !values.hasOnly(Spelling.NOT_FINITE.bit)) {
      return numberType(values, DECIMAL.matcher(wanted).matches());
    } else if (values.hasOnly(Spelling.BOOLEANS)) {
      // A column of only F or only NO is as likely to hold sexes or countries.
      boolean proven =
          values.has(Spelling.YES) == values.has(Spelling.NO) || wanted.equals("BOOLEAN");
      return proven ? "BOOLEAN" : TEXT;
    } else if (values.hasOnly(Spelling.DATES & ~Spelling.NANOSECONDS.bit)) {
      if (values.has(Spelling.ZONED)) {
        return values.has(Spelling.LOCAL) ? TEXT : ZONED;
      }
      return values.has(Spelling.TIMED) ? "TIMESTAMP" : "DATE";
    }
    return values.hasOnly(Spelling.TIME.bit) ? "TIME" : TEXT;
  }

  /** Whether its table keeps it as text, which no other type would give back as it was typed. */
  static boolean staysText(String column, ColumnProfile values, TargetTypes target) {
    return target.binding(column).equals(TEXT) && values.unusuallySpelled().isPresent();
  }

  private static String numberType(ColumnProfile values, boolean decimalWanted) {
    int precision = values.digits() + values.scale();
    boolean fitsDecimal = precision <= NumberText.MAX_DIGITS && !values.has(Spelling.NOT_FINITE);
    if (!values.hasFractions()) {
      return values.digits() <= LONG_DIGITS ? "BIGINT" : fitsDecimal ? "HUGEINT" : TEXT;
    } else if (values.tooFineForDouble().isEmpty() && !(decimalWanted && fitsDecimal)) {
      return "DOUBLE";
    }
    return fitsDecimal
        ? "DECIMAL("
            + (precision <= FAST_PRECISION && decimalWanted
                ? FAST_PRECISION
                : NumberText.MAX_DIGITS)
            + ","
            + values.scale()
            + ")"
        : TEXT;
  }

  /** The narrowest of these types that holds every value, or else text. */
  static String among(List<String> candidates, ColumnProfile values) {
    List<String> narrowestFirst =
        List.of(
            "BOOLEAN",
            "TINYINT",
            "SMALLINT",
            "INTEGER",
            "BIGINT",
            "HUGEINT",
            "DECIMAL",
            "FLOAT",
            "DOUBLE",
            "DATE",
            "TIMESTAMP",
            ZONED);
    boolean plain = !values.isEmpty() && !infer("", values, TargetTypes.NONE).equals(TEXT);
    return narrowestFirst.stream()
        .flatMap(
            kind ->
                candidates.stream()
                    .filter(type -> type.equals(kind) || type.startsWith(kind + "(")))
        .filter(
            type ->
                plain
                    && misfit(values, type).isEmpty()
                    && !(values.hasFractions() && INTEGER.matcher(type).matches()))
        .findFirst()
        .orElse(TEXT);
  }

  static boolean isNumeric(String type) {
    return INTEGER.matcher(type).matches()
        || DECIMAL.matcher(type).matches()
        || type.matches("FLOAT|DOUBLE");
  }

  static boolean isDated(String type) {
    return type.equals("DATE") || type.startsWith("TIMESTAMP");
  }

  /** A value that DuckDB would round or cut to make it this type, with no error. */
  static Optional<Sample> changedBy(ColumnProfile values, String type) {
    Matcher decimal = DECIMAL.matcher(type);
    if (decimal.matches()) {
      return values.withMoreDecimalsThan(Integer.parseInt(decimal.group(2)));
    } else if (INTEGER.matcher(type).matches()) {
      return values.withMoreDecimalsThan(0);
    } else if (type.equals("DATE")) {
      return values.first(Spelling.TIME_OF_DAY.bit | Spelling.OFFSET.bit);
    } else if (type.equals("TIME")) {
      return values.first(Spelling.DATES);
    } else if (!type.startsWith("TIMESTAMP")) {
      return Optional.empty();
    }
    int decimals =
        switch (type) {
          case "TIMESTAMP_S" -> 0;
          case "TIMESTAMP_MS" -> 3;
          case "TIMESTAMP_NS", "TIMESTAMPTZ_NS" -> 9;
          default -> 6;
        };
    boolean keepsOffset = type.equals(ZONED) || type.startsWith("TIMESTAMPTZ");
    return values
        .withMoreDecimalsThan(decimals)
        .or(() -> values.first(keepsOffset ? 0 : Spelling.OFFSET.bit));
  }

  /** A number that a floating-point type would give other digits. */
  static Optional<Sample> roundedBy(ColumnProfile values, String type) {
    return switch (type) {
      case "DOUBLE" -> values.tooFineForDouble();
      case "FLOAT" -> values.tooFineForFloat();
      default -> Optional.empty();
    };
  }

  /** A value that a column of this type cannot hold as it was typed. */
  static Optional<Sample> misfit(ColumnProfile values, String type) {
    int fitting =
        isNumeric(type)
            ? Spelling.NUMBERS
            : isDated(type) ? Spelling.DATES : type.equals("BOOLEAN") ? Spelling.BOOLEANS : -1;
    return values
        .first(~fitting)
        .or(() -> changedBy(values, type))
        .or(() -> tooLarge(values, type));
  }

  private static Optional<Sample> tooLarge(ColumnProfile values, String type) {
    Matcher decimal = DECIMAL.matcher(type);
    if (decimal.matches()) {
      return values.withMoreDigitsThan(
          Integer.parseInt(decimal.group(1)) - Integer.parseInt(decimal.group(2)));
    }
    return switch (type) {
      case "TINYINT" -> values.withMoreDigitsThan(2);
      case "SMALLINT" -> values.withMoreDigitsThan(4);
      case "INTEGER" -> values.withMoreDigitsThan(9);
      case "BIGINT" -> values.withMoreDigitsThan(LONG_DIGITS);
      default -> roundedBy(values, type);
    };
  }
}
