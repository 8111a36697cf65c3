package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.regex.Pattern;

/** Tells how a number is spelled, and measures it. Each call overwrites the last one's measures. */
final class NumberText {
  static final int MAX_DIGITS = 38;
  static final char MINUS = '−';

  /** A double tells apart all numbers of up to so many digits. */
  static final int SAFE_DIGITS = 15;

  /** As {@link #SAFE_DIGITS}, for a float. */
  static final int FLOAT_DIGITS = 7;

  private static final int LONG_DIGITS = 19;
  private static final int MAX_LENGTH = 100;
  private static final String GROUPS = "-?[1-9]\\d{0,2}";
  private static final String SPACES = "[ '\\u00A0\\u202F]";

  private record Form(Pattern pattern, Spelling spelling, char decimalMark) {
    Form(String pattern, Spelling spelling, char decimalMark) {
      this(Pattern.compile(pattern), spelling, decimalMark);
    }
  }

  /** The first that matches counts. */
  private static final List<Form> OTHER_FORMS =
      List.of(
          new Form(GROUPS + ",\\d{3}", Spelling.AMBIGUOUS_COMMA, ','),
          new Form(
              "-?(0|[1-9]\\d*),\\d+([eE][+-]\\d\\d?)?|"
                  + GROUPS
                  + "((\\.|"
                  + SPACES
                  + ")\\d{3})+,\\d+",
              Spelling.DECIMAL_COMMA,
              ','),
          new Form("-?(0|[1-9]\\d*)(\\.\\d+[eE][+-]?|[eE][+-])\\d{1,3}", Spelling.SCIENTIFIC, '.'),
          new Form(GROUPS + "((,|" + SPACES + ")\\d{3})+\\.\\d+", Spelling.GROUPED_DECIMAL, '.'),
          new Form(GROUPS + "(\\.\\d{3})+", Spelling.GROUPED_BY_POINTS, ','),
          new Form(GROUPS + "(,\\d{3})+", Spelling.GROUPED_BY_COMMAS, '.'),
          new Form(GROUPS + "(" + SPACES + "\\d{3})+", Spelling.GROUPED_BY_SPACES, '.'),
          new Form("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?", Spelling.CODE, '.'));

  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[+-]?inf(inity)?");

  /** The digits before the decimal mark; one more than 19 for such a number that no long holds. */
  int digits;

  /** The digits after it, up to the last that is not zero. */
  int scale;

  /** Whether a double would give it back with the same digits. */
  boolean fitsDouble;

  /** Whether DuckDB prints the number as this very text. */
  boolean printsBack;

  /** The mask of its spelling; 0 if it is no number. */
  int read(byte[] text, int from, int to) {
    int start = text[from] == '-' ? from + 1 : from;
    int point = skipDigits(text, start, to);
    int end = point < to && text[point] == '.' ? skipDigits(text, point + 1, to) : point;
    digits = point - start;
    boolean zeroFirst = digits > 0 && text[start] == '0';
    if (end < to || end == start || end == point + 1 || (zeroFirst && digits > 1)) {
      return to - from > MAX_LENGTH ? 0 : readOther(new String(text, from, to - from, UTF_8));
    }
    int last = end;
    while (last > point + 1 && text[last - 1] == '0') {
      last--;
    }
    scale = Math.max(0, last - point - 1);
    fitsDouble = digits + scale <= SAFE_DIGITS;
    if (!fitsDouble) {
      if (to - from > MAX_LENGTH) {
        return 0;
      }
      measureLong(new String(text, from, to - from, ISO_8859_1), end == point);
    }
    if (end == point) {
      printsBack = !zeroFirst || start == from;
      return Spelling.INTEGER.bit;
    }
    boolean tiny = zeroFirst && scale > 4 && text[point + 1] == '0';
    printsBack = digits > 0 && !tiny && (last == end || end == point + 2);
    boolean ambiguous = end - point == 4 && digits >= 1 && digits <= 3 && !zeroFirst;
    return (ambiguous ? Spelling.AMBIGUOUS_POINT : Spelling.DECIMAL).bit;
  }

  /** How many digits a number has from the first to the last that is not zero. */
  static int significantDigits(byte[] text, int from, int to) {
    int count = 0;
    int significant = 0;
    for (int i = from; i < to && text[i] != 'e' && text[i] != 'E'; i++) {
      if (text[i] >= '1' && text[i] <= '9') {
        significant = ++count;
      } else if (text[i] == '0' && count > 0) {
        count++;
      }
    }
    return significant;
  }

  static int skipDigits(byte[] text, int from, int to) {
    int i = from;
    while (i < to && text[i] >= '0' && text[i] <= '9') {
      i++;
    }
    return i;
  }

  private void measureLong(String number, boolean whole) {
    if (!whole) {
      fitsDouble = survivesAsDouble(number);
    } else if (digits == LONG_DIGITS && new BigInteger(number).bitLength() >= Long.SIZE) {
      digits++;
    }
  }

  private int readOther(String text) {
    if (text.length() > 1 && text.charAt(0) == MINUS && Character.isDigit(text.charAt(1))) {
      byte[] plain = text.replace(MINUS, '-').getBytes(UTF_8);
      int spelling = text.lastIndexOf(MINUS) > 0 ? 0 : read(plain, 0, plain.length);
      printsBack = false;
      return spelling == 0 ? 0 : spelling | Spelling.TYPESET_MINUS.bit;
    }
    printsBack = false;
    for (Form form : OTHER_FORMS) {
      if (form.pattern().matcher(text).matches()) {
        boolean grouped =
            form.spelling() != Spelling.SCIENTIFIC && form.spelling() != Spelling.CODE;
        String plain = grouped ? plain(text, form.decimalMark()) : text;
        BigDecimal value = new BigDecimal(plain).stripTrailingZeros();
        scale = Math.max(0, value.scale());
        digits = Math.max(0, value.precision() - value.scale());
        fitsDouble = survivesAsDouble(plain);
        return grouped && digits + scale > MAX_DIGITS ? 0 : form.spelling().bit;
      }
    }
    digits = 0;
    scale = 0;
    fitsDouble = true;
    return NOT_FINITE.matcher(text).matches() ? Spelling.NOT_FINITE.bit : 0;
  }

  /** Programs print a double with the fewest digits that tell it, or with a fixed number. */
  private static boolean survivesAsDouble(String number) {
    double nearest = NumberInput.parseDouble(number, /* useFastParser= */ true);
    if (!Double.isFinite(nearest)) {
      return false;
    }
    String shortest = NumberOutput.toString(nearest, /* useFastWriter= */ true);
    if (shortest.equals(number)) {
      return true;
    }
    var typed = new BigDecimal(number);
    return typed.compareTo(new BigDecimal(shortest)) == 0
        || typed.compareTo(new BigDecimal(nearest).round(new MathContext(typed.precision()))) == 0;
  }

  /** A number with a decimal point, and nothing between its groups of digits. */
  static String plain(String number, char decimalMark) {
    var plain = new StringBuilder(number.length());
    for (int i = 0; i < number.length(); i++) {
      char c = number.charAt(i);
      if (c == decimalMark) {
        plain.append('.');
      } else if (c == '-' || c == '+' || Character.isLetterOrDigit(c)) {
        plain.append(c);
      }
    }
    return plain.toString();
  }
}
