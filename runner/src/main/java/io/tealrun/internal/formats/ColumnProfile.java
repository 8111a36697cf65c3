package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What all the values of a column have shown of their type, with the first value that showed each
 * thing. {@link ColumnTypes} draws the conclusions. For one thread.
 */
public final class ColumnProfile {
  private static final int AMBIGUOUS =
      Spelling.mask(Spelling.AMBIGUOUS_POINT, Spelling.AMBIGUOUS_COMMA);

  /** What a column's type rests on. */
  enum Basis {
    VALUES,
    /** It has no value, and is text for want of a type. */
    NOTHING,
    OPTION,
    /** It is text only so that its values keep their spelling. */
    SPELLING
  }

  /** The value with the most of something, such as decimals. */
  private static final class Extreme {
    int amount;
    @Nullable Sample sample;

    void offer(int otherAmount, @Nullable Sample other) {
      if (otherAmount > amount) {
        amount = otherAmount;
        sample = other;
      }
    }

    void addAll(Extreme other, long lines) {
      offer(other.amount, other.sample == null ? null : other.sample.movedBy(lines));
    }
  }

  private final NumberText number = new NumberText();
  private final DateText date = new DateText();
  private final Map<Spelling, Sample> firsts = new EnumMap<>(Spelling.class);
  private final Extreme digits = new Extreme();
  private final Extreme scale = new Extreme();

  /** Of the numbers whose mark may turn out to separate thousands. */
  private final Extreme ambiguousScale = new Extreme();

  private final Extreme tooFineForDouble = new Extreme();
  private final Extreme tooFineForFloat = new Extreme();
  private final Extreme unusuallySpelled = new Extreme();
  private int seen;
  private Basis basis = Basis.VALUES;
  private boolean ambiguousAreFractions;

  /** The spellings of one value. */
  static int spellingOf(InputFile file, String value) {
    var profile = new ColumnProfile();
    profile.add(file, 0, value);
    return profile.seen;
  }

  void add(InputFile file, long line, String value) {
    byte[] bytes = value.getBytes(UTF_8);
    add(file, line, bytes, 0, bytes.length);
  }

  /**
   * Takes in a value that is not NULL. This runs for each cell, so it makes no object as a rule.
   */
  void add(InputFile file, long line, byte[] bytes, int from, int to) {
    int start = from;
    int end = to;
    while (start < end && bytes[start] == ' ') {
      start++;
    }
    while (start < end && bytes[end - 1] == ' ') {
      end--;
    }
    // Trying the column's own kind first spares most values a failed attempt.
    boolean dated = (seen & (Spelling.DATES | Spelling.TIME.bit)) != 0;
    int spelling = start == end || dated ? 0 : number.read(bytes, start, end);
    int decimals;
    boolean usual = start == from && end == to;
    if (spelling != 0) {
      usual &= number.printsBack;
      decimals = number.scale;
      if (number.digits > digits.amount || (!number.fitsDouble && tooFineForDouble.amount == 0)) {
        Sample sample = sample(file, line, bytes, from, to);
        digits.offer(number.digits, sample);
        tooFineForDouble.offer(number.fitsDouble ? 0 : 1, sample);
      }
      if (tooFineForFloat.amount == 0
          && number.digits + decimals > NumberText.FLOAT_DIGITS
          && (number.digits > NumberText.FLOAT_DIGITS
              || NumberText.significantDigits(bytes, start, end) > NumberText.FLOAT_DIGITS)) {
        tooFineForFloat.offer(1, sample(file, line, bytes, from, to));
      }
    } else {
      spelling = date.read(bytes, start, end);
      // DuckDB reads not every time with a space after it.
      spelling =
          end < to && (spelling & (Spelling.TIME.bit | Spelling.TIMED.bit)) != 0 ? 0 : spelling;
      decimals = spelling == 0 ? 0 : date.scale;
      if (spelling == 0) {
        String word = new String(bytes, start, Math.min(end - start, "false ".length()), UTF_8);
        spelling = word(word).bit;
        spelling |= usual || spelling == Spelling.TEXT.bit ? 0 : Spelling.PADDED.bit;
        usual &= word.equals("true") || word.equals("false");
      } else {
        usual &= spelling == (Spelling.ISO_DATE.bit | Spelling.LOCAL.bit);
      }
    }
    Extreme finest = (spelling & AMBIGUOUS) == 0 ? scale : ambiguousScale;
    if ((spelling & ~seen) != 0
        || decimals > finest.amount
        || (!usual && unusuallySpelled.amount == 0)) {
      Sample sample = sample(file, line, bytes, from, to);
      note(spelling, sample);
      finest.offer(decimals, sample);
      unusuallySpelled.offer(usual ? 0 : 1, sample);
    }
  }

  private static Spelling word(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "true", "false" -> Spelling.TRUE_OR_FALSE;
      case "t", "yes" -> Spelling.YES;
      case "f", "no" -> Spelling.NO;
      default -> Spelling.TEXT;
    };
  }

  private static Sample sample(InputFile file, long line, byte[] bytes, int from, int to) {
    return new Sample(file, line, new String(bytes, from, Math.min(to - from, 200), UTF_8));
  }

  /** Takes in a value whose spellings are known. */
  void note(int spellings, Sample sample) {
    for (Spelling spelling : Spelling.values()) {
      if ((spelling.bit & spellings & ~seen) != 0) {
        firsts.put(spelling, sample);
        ambiguousAreFractions |= (spelling.bit & AMBIGUOUS) != 0;
      }
    }
    seen |= spellings;
  }

  /** Takes in the values of a later part, whose lines were counted from so many lines on. */
  void addAll(ColumnProfile later, long lines) {
    later.firsts.forEach((spelling, sample) -> firsts.putIfAbsent(spelling, sample.movedBy(lines)));
    seen |= later.seen;
    ambiguousAreFractions |= later.ambiguousAreFractions;
    digits.addAll(later.digits, lines);
    scale.addAll(later.scale, lines);
    ambiguousScale.addAll(later.ambiguousScale, lines);
    tooFineForDouble.addAll(later.tooFineForDouble, lines);
    tooFineForFloat.addAll(later.tooFineForFloat, lines);
    unusuallySpelled.addAll(later.unusuallySpelled, lines);
  }

  /** Says that numbers such as 1.200 are whole, with a mark between their thousands. */
  void takeAmbiguousAsWhole() {
    digits.offer(6, first(AMBIGUOUS).orElse(null));
    ambiguousScale.amount = 0;
    ambiguousAreFractions = false;
  }

  void restOn(Basis chosen) {
    basis = chosen;
  }

  Basis basis() {
    return basis;
  }

  int spellings() {
    return seen;
  }

  boolean isEmpty() {
    return seen == 0;
  }

  boolean has(Spelling spelling) {
    return (seen & spelling.bit) != 0;
  }

  boolean hasAny(int spellings) {
    return (seen & spellings) != 0;
  }

  /** Whether it has values, and none of another spelling than these. */
  boolean hasOnly(int spellings) {
    return seen != 0 && (seen & ~spellings) == 0;
  }

  /** Whether any number is written with a decimal mark or an exponent. */
  boolean hasFractions() {
    return ambiguousAreFractions
        || hasAny(
            Spelling.mask(
                Spelling.DECIMAL,
                Spelling.SCIENTIFIC,
                Spelling.NOT_FINITE,
                Spelling.DECIMAL_COMMA,
                Spelling.GROUPED_DECIMAL));
  }

  /** The earliest value of any of these spellings. */
  Optional<Sample> first(int spellings) {
    return firsts.entrySet().stream()
        .filter(first -> (first.getKey().bit & spellings) != 0)
        .map(Map.Entry::getValue)
        .min(Comparator.comparingLong(Sample::line));
  }

  /** A value of each spelling. */
  List<Sample> samples() {
    return firsts.values().stream().distinct().toList();
  }

  /** The most digits before a decimal mark. */
  int digits() {
    return digits.amount;
  }

  Optional<Sample> withMoreDigitsThan(int limit) {
    return digits.amount > limit ? Optional.ofNullable(digits.sample) : Optional.empty();
  }

  /** The most digits that matter after a decimal mark, of a number or of a time. */
  int scale() {
    return Math.max(scale.amount, ambiguousScale.amount);
  }

  /** As {@link #scale}, leaving out the numbers whose mark may separate thousands. */
  int certainScale() {
    return scale.amount;
  }

  boolean hasUnusualSpelling() {
    return unusuallySpelled.amount > 0;
  }

  Optional<Sample> withMoreDecimalsThan(int limit) {
    Extreme finest = scale.amount >= ambiguousScale.amount ? scale : ambiguousScale;
    return finest.amount > limit ? Optional.ofNullable(finest.sample) : Optional.empty();
  }

  Optional<Sample> tooFineForDouble() {
    return Optional.ofNullable(tooFineForDouble.sample);
  }

  Optional<Sample> tooFineForFloat() {
    return Optional.ofNullable(tooFineForFloat.sample).or(this::tooFineForDouble);
  }

  /** A value that its type prints in another way, as 1.10 and TRUE are. */
  Optional<Sample> unusuallySpelled() {
    return Optional.ofNullable(unusuallySpelled.sample)
        .or(() -> hasFractions() ? first(Spelling.INTEGER.bit) : Optional.empty());
  }
}
