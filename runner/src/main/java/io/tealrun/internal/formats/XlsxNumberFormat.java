package io.tealrun.internal.formats;

import static java.math.RoundingMode.HALF_UP;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a cell's format says of its number. It tells dates from amounts and may add zeros, but it
 * never takes away digits that the cell has.
 *
 * @param decimals how many an amount is shown with at least
 * @param mask for a code, its text with a NUL for each digit
 */
record XlsxNumberFormat(Kind kind, int decimals, String mask) {
  enum Kind {
    AMOUNT,
    /** A whole number with a fixed number of digits, such as a postal code. */
    CODE,
    DATE,
    DATE_TIME,
    TIME,
    DURATION
  }

  private static final MathContext EXCEL_PRECISION = new MathContext(15, HALF_UP);
  private static final int LONG_DIGITS = 19;
  private static final char DIGIT = '\0';

  private static final Pattern DURATION = Pattern.compile("\\[(h+|m+|s+)]");
  private static final Pattern DECORATION = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]");
  private static final Pattern FIXED = Pattern.compile("[^0#]*[#,]*0\\.(0+)[^0#%e,]*");
  private static final Pattern MASK_PART = Pattern.compile("0|[-() ]|\\\\(.)|\"([^\"]*)\"");

  /**
   * @param code null for a format that is built into Excel
   */
  static XlsxNumberFormat of(int id, @Nullable String code) {
    String format = code == null ? builtIn(id) : code;
    String lower = format.toLowerCase(Locale.ROOT);
    String bare = StringUtils.substringBefore(DECORATION.matcher(lower).replaceAll(""), ";");
    Kind kind = kindOf(lower, bare);
    String mask = kind == Kind.AMOUNT ? maskOf(StringUtils.substringBefore(format, ";")) : "";
    Matcher fixed = FIXED.matcher(bare);
    return new XlsxNumberFormat(
        mask.isEmpty() ? kind : Kind.CODE, fixed.matches() ? fixed.group(1).length() : 0, mask);
  }

  /** A format of the same kind. Those from 27 to 36 and from 50 on are of Asian locales. */
  private static String builtIn(int id) {
    return switch (id) {
      case 2, 4, 7, 8, 39, 40, 43, 44 -> "0.00";
      case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 71, 72, 73, 74, 81 -> "d";
      case 50, 51, 52, 53, 54, 55, 56, 57, 58 -> "d";
      case 18, 19, 20, 21, 32, 33, 45, 47, 75, 76, 78, 80 -> "h";
      case 22, 77 -> "d h";
      case 46, 79 -> "[h]";
      default -> "";
    };
  }

  private static Kind kindOf(String format, String bare) {
    if (DURATION.matcher(format).find()) {
      return Kind.DURATION;
    } else if (StringUtils.containsAny(bare.replaceAll("s[.,]0+", "s"), "0#?")
        || bare.contains("standard")) {
      return Kind.AMOUNT;
    }
    boolean timed = StringUtils.containsAny(bare, "hs");
    if (StringUtils.containsAny(bare, "yd") || (!timed && bare.contains("m"))) {
      return timed ? Kind.DATE_TIME : Kind.DATE;
    }
    return timed ? Kind.TIME : Kind.AMOUNT;
  }

  /** The empty string unless the format has several zeros, and only plain text besides. */
  private static String maskOf(String format) {
    var mask = new StringBuilder();
    Matcher part = MASK_PART.matcher(format);
    for (int at = 0; at < format.length(); at = part.end()) {
      if (!part.region(at, format.length()).lookingAt()) {
        return "";
      }
      String literal = part.group(1) != null ? part.group(1) : part.group(2);
      mask.append(literal != null ? literal : part.group().replace('0', DIGIT));
    }
    return StringUtils.countMatches(mask, DIGIT) > 1 ? mask.toString() : "";
  }

  /** Whether it shows this number as a code. */
  boolean masks(BigDecimal number) {
    return kind == Kind.CODE
        && number.signum() >= 0
        && number.stripTrailingZeros().scale() <= 0
        && wholeDigits(number) <= LONG_DIGITS;
  }

  /** The number, which it {@link #masks}, as Excel shows it. */
  String code(BigDecimal number) {
    int places = StringUtils.countMatches(mask, DIGIT);
    String digits = StringUtils.leftPad(number.toBigInteger().toString(), places, '0');
    var code = new StringBuilder();
    int used = 0;
    for (int i = 0; i < mask.length(); i++) {
      if (mask.charAt(i) == DIGIT) {
        int end = digits.length() - --places;
        code.append(digits, used, end);
        used = end;
      } else {
        code.append(mask.charAt(i));
      }
    }
    return code.toString();
  }

  /**
   * The number with Excel's 15 digits, past which a double has only noise. A whole number that was
   * written out keeps all of its own, as another program may have put an id there.
   */
  String amount(BigDecimal stored, boolean hasExponent) {
    boolean noisy =
        hasExponent ? wholeDigits(stored) != 16 : stored.scale() > 0 && wholeDigits(stored) <= 15;
    BigDecimal number = (noisy ? stored.round(EXCEL_PRECISION) : stored).stripTrailingZeros();
    if (hasExponent && Math.abs(wholeDigits(number)) > LONG_DIGITS) {
      return number.toString();
    }
    return number.setScale(Math.max(number.scale(), decimals)).toPlainString();
  }

  private static int wholeDigits(BigDecimal number) {
    return number.precision() - number.scale();
  }
}
