package io.tealrun.internal.expression;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import java.math.BigDecimal;
import java.util.List;

/**
 * Spark's casts, and the types to which it widens values that meet.
 *
 * @param asWritten whether to refuse what DuckDB would evaluate differently, were it not translated
 */
record Casts(Times times, boolean asWritten) {
  static final int MAX_DIGITS = 38;

  /** Up to this many digits, DuckDB finds the double that is nearest to a decimal. */
  private static final int DOUBLE_DIGITS = 15;

  private static final List<Integer> INTEGRAL_DIGITS = List.of(3, 5, 10, 20);

  static DeltaType typeNamed(String name) {
    return switch (name) {
      case "boolean" -> Primitive.BOOLEAN;
      case "tinyint", "byte" -> Primitive.BYTE;
      case "smallint", "short" -> Primitive.SHORT;
      case "int", "integer" -> Primitive.INTEGER;
      case "bigint", "long" -> Primitive.LONG;
      case "float", "real" -> Primitive.FLOAT;
      case "double" -> Primitive.DOUBLE;
      case "string" -> Primitive.STRING;
      case "date" -> Primitive.DATE;
      case "timestamp", "timestamp_ltz" -> Primitive.TIMESTAMP;
      case "timestamp_ntz" -> Primitive.TIMESTAMP_NTZ;
      default -> throw new UntranslatableException("a cast to " + name);
    };
  }

  /** Notes that the translation departs from what DuckDB would do with the same words. */
  void differs(String part) {
    if (asWritten) {
      throw new UntranslatableException(part);
    }
  }

  Term cast(Term value, DeltaType to) {
    Term plain = Term.of(to, "%s", value).typed();
    if (value.is(to)) {
      return value;
    } else if (value.is(Primitive.VOID)
        || (value.is(Primitive.BOOLEAN) && (plain.isIntegral() || to == Primitive.STRING))) {
      return plain;
    } else if (value.isIntegral() && (plain.isNumber() || to == Primitive.STRING)) {
      return plain;
    } else if (value.isNumber() && plain.isIntegral()) {
      differs("a cast of a fraction to an integer, which DuckDB rounds and Spark truncates");
      return Term.of(to, "trunc(%s)", value).typed();
    } else if ((value.isFloating() && plain.isFloating()) || (value.isExact() && plain.isExact())) {
      return plain;
    } else if (value.type() instanceof Decimal decimal && plain.isFloating()) {
      if (decimal.precision() > DOUBLE_DIGITS || to == Primitive.FLOAT) {
        differs(
            "a cast of " + decimal.sql() + " to " + to.sql() + ", which they round differently");
      }
      return Term.of(to, "CAST(%s AS VARCHAR)", value).typed();
    } else if (value.isTemporal() && plain.isTemporal()) {
      return times.cast(value, to);
    } else if (value.is(Primitive.DATE) && to == Primitive.STRING) {
      return times.format(value, "yyyy-MM-dd");
    } else if (value.literal() instanceof String text && plain.isTemporal()) {
      return times.literal(text, to);
    } else if (value.is(Primitive.STRING) && (plain.isIntegral() || to == Primitive.DATE)) {
      differs("a cast of text to " + to.sql() + ", which they parse differently");
      String form = to == Primitive.DATE ? "\\d{4}-\\d\\d-\\d\\d" : "-?\\d+";
      return Term.of(
              to,
              "%s",
              value.failingIf(
                  "NOT regexp_full_match(%s, '" + form + "')",
                  "text that is not a plain " + to.sql()))
          .typed();
    }
    throw new UntranslatableException("a cast of " + Term.nameOf(value.type()) + " to " + to.sql());
  }

  /** The values, in the one type that Spark gives them all. */
  List<Term> widen(List<Term> values, String user) {
    Term widest = Term.NULL;
    for (Term value : values) {
      widest = new Term("", common(widest, value, user), null);
    }
    DeltaType type = widest.type();
    return values.stream().map(value -> cast(value, type)).toList();
  }

  private DeltaType common(Term one, Term other, String user) {
    if (other.type().isNested()
        || other.is(Primitive.VARIANT)
        || other.type() instanceof DeltaType.BoundedString) {
      throw other.unfit(user);
    } else if (other.is(one.type(), Primitive.VOID)) {
      return one.type();
    } else if (one.is(Primitive.VOID)) {
      return other.type();
    } else if (one.isIntegral() && other.isIntegral()) {
      return Term.INTEGRAL.get(
          Math.max(Term.INTEGRAL.indexOf(one.type()), Term.INTEGRAL.indexOf(other.type())));
    } else if (one.isExact() && other.isExact()) {
      Decimal wider = wider(decimalOf(one), decimalOf(other));
      if (wider.precision() <= MAX_DIGITS) {
        return wider;
      }
    } else if (one.isNumber() && other.isNumber()) {
      if (one.is(Primitive.DOUBLE) || other.is(Primitive.DOUBLE)) {
        return Primitive.DOUBLE;
      } else if (!one.isIntegral() && !other.isIntegral()) {
        // With an integer, it is a float or a double, as Spark's ANSI setting decides.
        differs("a FLOAT with a DECIMAL, which DuckDB takes as FLOAT and Spark as DOUBLE");
        return Primitive.DOUBLE;
      }
    } else if (one.isTemporal() && other.isTemporal()) {
      return one.is(Primitive.TIMESTAMP) || other.is(Primitive.TIMESTAMP)
          ? Primitive.TIMESTAMP
          : Primitive.TIMESTAMP_NTZ;
    }
    throw new UntranslatableException(
        user + " of " + Term.nameOf(one.type()) + " and " + Term.nameOf(other.type()));
  }

  static Decimal wider(Decimal one, Decimal other) {
    int scale = Math.max(one.scale(), other.scale());
    return new Decimal(
        Math.max(one.precision() - one.scale(), other.precision() - other.scale()) + scale, scale);
  }

  static Decimal decimalOf(Term exact) {
    return exact.type() instanceof Decimal decimal
        ? decimal
        : new Decimal(INTEGRAL_DIGITS.get(Term.INTEGRAL.indexOf(exact.type())), 0);
  }

  /** Beside a decimal, an integer literal has just the digits that it needs. */
  Term operand(Term value, Term other) {
    return value.isIntegral()
            && value.literal() instanceof BigDecimal number
            && other.type() instanceof Decimal
        ? cast(value, SparkLiterals.decimal(number))
        : value;
  }
}
