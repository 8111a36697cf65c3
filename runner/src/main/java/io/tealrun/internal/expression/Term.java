package io.tealrun.internal.expression;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.sql.Quote;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A translated part of an expression.
 *
 * @param sql needs no brackets around it, and has the DuckDB type that goes with {@code type}
 * @param type the type that Spark gives it
 * @param literal the String or BigDecimal that it spells, if it is a string or an exact number
 */
record Term(String sql, DeltaType type, @Nullable Object literal) {
  static final Term NULL = new Term("NULL", Primitive.VOID, null);

  /** In the order in which they widen. */
  static final List<DeltaType> INTEGRAL =
      List.of(Primitive.BYTE, Primitive.SHORT, Primitive.INTEGER, Primitive.LONG);

  /** Fills in a format with terms, or with SQL. */
  @SuppressWarnings("AnnotateFormatMethod") // Formats are put together from operators.
  static Term of(DeltaType type, String format, Object... parts) {
    Object[] sql =
        Stream.of(parts).map(part -> part instanceof Term term ? term.sql : part).toArray();
    return new Term("(" + String.format(Locale.ROOT, format, sql) + ")", type, null);
  }

  /** The same SQL, cast to the type that Spark has for it. */
  Term typed() {
    return of(type, "CAST(%s AS %s)", this, type.sql());
  }

  /** This value, but an error where {@code bad}, a format of it, holds. */
  Term failingIf(String bad, String problem) {
    return of(
        type,
        "CASE WHEN %s THEN error(%s) ELSE %s END",
        of(Primitive.BOOLEAN, bad, this),
        Quote.string(
            "tealrun cannot evaluate a rule of the table as Spark would for " + problem + "."),
        this);
  }

  boolean is(DeltaType... types) {
    return List.of(types).contains(type);
  }

  boolean isIntegral() {
    return INTEGRAL.contains(type);
  }

  boolean isExact() {
    return isIntegral() || type instanceof Decimal;
  }

  boolean isFloating() {
    return is(Primitive.FLOAT, Primitive.DOUBLE);
  }

  boolean isNumber() {
    return isExact() || isFloating();
  }

  boolean isTemporal() {
    return is(Primitive.DATE, Primitive.TIMESTAMP, Primitive.TIMESTAMP_NTZ);
  }

  /** This term, which {@code user} takes only in that type. */
  Term require(DeltaType wanted, String user) {
    if (!is(wanted, Primitive.VOID)) {
      throw unfit(user);
    }
    return is(wanted) ? this : of(wanted, "%s", this).typed();
  }

  String constantText(String user) {
    if (literal instanceof String text) {
      return text;
    }
    throw new UntranslatableException(user + " with anything but a constant string");
  }

  int constantInt(String user) {
    if (literal instanceof BigDecimal number && isIntegral() && !is(Primitive.LONG)) {
      return number.intValueExact();
    }
    throw new UntranslatableException(user + " with anything but a constant integer");
  }

  UntranslatableException unfit(String user) {
    return new UntranslatableException(user + " of " + nameOf(type));
  }

  static String nameOf(DeltaType type) {
    return type instanceof DeltaType.BoundedString bounded ? bounded.spelling() : type.sql();
  }
}
