package io.tealrun.internal.expression;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Spark's logic, comparisons and arithmetic. */
record Operators(Casts casts) {
  /** Spark keeps at least this many decimals when a result has too many digits. */
  private static final int KEPT_SCALE = 6;

  /** Spark stops at the operand that decides, so that one can guard the next against an error. */
  static Term junction(String operator, List<Term> operands) {
    if (operands.size() == 1) {
      return operands.get(0);
    }
    List<String> sql =
        operands.stream().map(term -> term.require(Primitive.BOOLEAN, operator).sql()).toList();
    String decides = operator.equals("OR") ? " WHEN %s THEN true" : " WHEN NOT %s THEN false";
    return Term.of(
        Primitive.BOOLEAN,
        "CASE%s ELSE %s END",
        sql.subList(0, sql.size() - 1).stream().map(decides::formatted).collect(joining()),
        String.join(" " + operator + " ", sql));
  }

  static Term not(Term operand) {
    return Term.of(Primitive.BOOLEAN, "NOT %s", operand.require(Primitive.BOOLEAN, "NOT"));
  }

  static Term isNull(Term operand) {
    if (operand.is(Primitive.VARIANT)) {
      throw operand.unfit("IS NULL"); // DuckDB reads a variant's own null as NULL.
    }
    return Term.of(Primitive.BOOLEAN, "%s IS NULL", operand);
  }

  Term compare(String operator, Term left, Term right) {
    List<Term> sides = casts.widen(List.of(compared(left, right), compared(right, left)), operator);
    return Term.of(
        Primitive.BOOLEAN,
        "%s %s %s",
        bytewise(sides.get(0)),
        operator.equals("<=>") ? "IS NOT DISTINCT FROM" : operator,
        bytewise(sides.get(1)));
  }

  /** A literal adapts to what it is compared with. */
  private Term compared(Term value, Term other) {
    if (value.literal() instanceof String && other.isTemporal()) {
      return casts.cast(value, other.type());
    } else if (value.literal() instanceof BigDecimal number
        && other.is(Primitive.FLOAT)
        && new BigDecimal(number.floatValue()).compareTo(number) == 0) {
      return Term.of(Primitive.FLOAT, "'%s'", number.toPlainString()).typed();
    }
    return casts.operand(value, other);
  }

  /** No collation of the session's reaches bytes. */
  private static String bytewise(Term value) {
    return value.is(Primitive.STRING) ? "encode(" + value.sql() + ")" : value.sql();
  }

  Term in(Term value, List<Term> choices) {
    List<Term> all = new ArrayList<>(List.of(value));
    choices.forEach(choice -> all.add(value.is(Primitive.DATE) ? compared(choice, value) : choice));
    List<Term> widened = casts.widen(all, "IN");
    if (widened.get(0).isFloating()) {
      throw widened.get(0).unfit("IN"); // In a long list, Spark tells 0.0 from -0.0.
    }
    return Term.of(
        Primitive.BOOLEAN,
        "%s IN (%s)",
        bytewise(widened.get(0)),
        widened.stream().skip(1).map(Operators::bytewise).collect(joining(", ")));
  }

  /** A CASE, whose last value is that of its ELSE. */
  Term choose(List<Term> conditions, List<Term> values) {
    List<Term> widened = casts.widen(values, "CASE");
    var sql = new StringBuilder();
    for (int i = 0; i < conditions.size(); i++) {
      sql.append(" WHEN ").append(conditions.get(i).require(Primitive.BOOLEAN, "WHEN").sql());
      sql.append(" THEN ").append(widened.get(i).sql());
    }
    return Term.of(
        widened.get(0).type(), "CASE%s ELSE %s END", sql, widened.get(conditions.size()));
  }

  Term arithmetic(String operator, Term left, Term right) {
    if (left.is(Primitive.DATE)
        && right.isIntegral()
        && !right.is(Primitive.LONG)
        && operator.matches("[+-]")) {
      return Term.of(
          Primitive.DATE, "%s %s %s", left, operator, casts.cast(right, Primitive.INTEGER));
    } else if (!left.isNumber() || !right.isNumber()) {
      throw (left.isNumber() ? right : left).unfit(operator);
    } else if (left.isExact() && right.isExact() && !(left.isIntegral() && right.isIntegral())) {
      return decimal(operator, casts.operand(left, right), casts.operand(right, left));
    }
    List<Term> sides = casts.widen(List.of(left, right), operator);
    DeltaType type = sides.get(0).type();
    if (operator.equals("/")) {
      if (type == Primitive.FLOAT) {
        casts.differs("/ of FLOAT, which DuckDB keeps a FLOAT and Spark makes a DOUBLE");
      }
      type = Primitive.DOUBLE;
    } else if (operator.matches("DIV|%") && sides.get(0).isFloating()) {
      throw sides.get(0).unfit(operator);
    } else if (operator.equals("DIV")) {
      type = Primitive.LONG;
    }
    Term second = casts.cast(sides.get(1), type);
    return Term.of(
        type,
        "%s %s %s",
        casts.cast(sides.get(0), type),
        operator.equals("DIV") ? "//" : operator,
        operator.matches("DIV|%|/") ? second.failingIf("%s = 0", "a division by zero") : second);
  }

  /** Only what is exact: how Spark rounds a quotient, or too many digits, depends on a setting. */
  private static Term decimal(String operator, Term left, Term right) {
    Decimal one = Casts.decimalOf(left);
    Decimal other = Casts.decimalOf(right);
    Decimal wider = Casts.wider(one, other);
    boolean multiplies = operator.equals("*");
    int digits = 1 + (multiplies ? one.precision() + other.precision() : wider.precision());
    int scale = multiplies ? one.scale() + other.scale() : wider.scale();
    if (!operator.matches("[-+*]") || (digits > Casts.MAX_DIGITS && scale > KEPT_SCALE)) {
      throw new UntranslatableException(operator + " of " + one.sql() + " and " + other.sql());
    }
    return Term.of(
            new Decimal(Math.min(digits, Casts.MAX_DIGITS), scale),
            "CAST(%s AS DECIMAL(38, %s)) %s CAST(%s AS DECIMAL(38, %s))",
            left,
            multiplies ? one.scale() : scale,
            operator,
            right,
            multiplies ? other.scale() : scale)
        .typed();
  }
}
