package io.tealrun.internal.expression;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.sql.Quote;
import java.util.List;

/** The functions of Spark's that tealrun evaluates, each by its name and number of arguments. */
record Functions(Casts casts, Operators operators) {
  /** Characters whose case maps one to one, in every version of Unicode, or that have none. */
  private static final String SIMPLY_CASED =
      "\\x00-\\x{12F}\\x{131}-\\x{148}\\x{14A}-\\x{17F}\\x{400}-\\x{45F}\\p{Lo}\\p{P}\\p{Z}\\p{Sc}\\x{1F300}-\\x{1FAFF}";

  Term call(String name, List<Term> arguments) {
    if (!arguments.isEmpty() && name.matches("coalesce|nvl|ifnull|greatest|least|concat")) {
      return ofAnyNumber(name, arguments);
    }
    return switch (arguments.size()) {
      case 0 -> ofNone(name);
      case 1 -> ofOne(name, arguments.get(0));
      case 2 -> ofTwo(name, arguments.get(0), arguments.get(1));
      case 3 -> ofThree(name, arguments.get(0), arguments.get(1), arguments.get(2));
      default -> throw unknown(name, arguments.size());
    };
  }

  private Term ofAnyNumber(String name, List<Term> arguments) {
    if (name.equals("concat")) {
      // DuckDB's concat would skip NULL.
      return Term.of(
          Primitive.STRING,
          "%s",
          arguments.stream()
              .map(part -> casts.cast(part, Primitive.STRING).sql())
              .collect(joining(" || ")));
    }
    List<Term> values = casts.widen(arguments, name);
    Term first = values.get(0);
    boolean orders = name.matches("greatest|least");
    if (orders && !first.isExact() && !first.isTemporal()) {
      throw first.unfit(name);
    }
    return Term.of(
        first.type(),
        "%s(%s)",
        orders ? name : "coalesce",
        values.stream().map(Term::sql).collect(joining(", ")));
  }

  private Term ofNone(String name) {
    Term now = Term.of(Primitive.TIMESTAMP, "get_current_timestamp()");
    return switch (name) {
      case "current_timestamp", "now" -> now;
      case "current_date" -> casts.cast(now, Primitive.DATE);
      default -> throw unknown(name, 0);
    };
  }

  private Term ofOne(String name, Term value) {
    return switch (name) {
      case "isnull" -> Operators.isNull(value);
      case "isnotnull" -> Operators.not(Operators.isNull(value));
      case "isnan" -> {
        casts.differs("isnan, which for NULL is NULL in DuckDB and false in Spark");
        yield Term.of(
            Primitive.BOOLEAN,
            "coalesce(isnan(%s), false)",
            casts.cast(number(value, name), Primitive.DOUBLE));
      }
      case "abs" -> Term.of(value.type(), "abs(%s)", number(value, name));
      case "floor", "ceil", "ceiling" -> whole(name, number(value, name));
      case "round" -> round(value, 0);
      case "length", "len", "char_length", "character_length" ->
          Term.of(Primitive.INTEGER, "length(%s)", text(value, name)).typed();
      case "trim", "ltrim", "rtrim" -> trim(name, value, " ");
      case "upper", "ucase" ->
          cased("upper", Term.of(Primitive.STRING, "replace(%s, 'ß', 'SS')", text(value, name)));
      case "lower", "lcase" -> cased("lower", text(value, name));
      case "year", "quarter", "month", "day", "dayofmonth", "dayofyear", "weekofyear" ->
          timePart(name, value);
      case "hour", "minute", "second" ->
          timePart(name, value.is(Primitive.DATE) ? casts.cast(value, Primitive.TIMESTAMP) : value);
      case "dayofweek" -> Term.of(Primitive.INTEGER, "%s + 1", timePart(name, value));
      case "to_date", "date" -> casts.cast(value, Primitive.DATE);
      case "size", "cardinality" -> size(name, value);
      default -> throw unknown(name, 1);
    };
  }

  private Term ofTwo(String name, Term one, Term two) {
    return switch (name) {
      case "nullif" ->
          operators.choose(List.of(operators.compare("=", one, two)), List.of(Term.NULL, one));
      case "mod" -> operators.arithmetic("%", one, two);
      case "pmod" -> {
        Term rest = operators.arithmetic("%", one, two);
        yield Term.of(
            rest.type(),
            "CASE WHEN %1$s < 0 THEN %2$s ELSE %1$s END",
            rest,
            operators.arithmetic("%", operators.arithmetic("+", rest, two), two));
      }
      case "round" -> round(one, two.constantInt(name));
      case "substring", "substr" -> substring(one, two.constantInt(name), Integer.MAX_VALUE);
      case "left", "right" -> {
        if (two.constantInt(name) < 0) {
          casts.differs(name + " with a negative length");
        }
        yield Term.of(
            Primitive.STRING,
            "%s(%s, %s)",
            name,
            text(one, name),
            Math.max(0, two.constantInt(name)));
      }
      case "contains", "startswith", "endswith" ->
          Term.of(
              Primitive.BOOLEAN,
              "%s(%s, %s)",
              name.replace("with", "_with"),
              text(one, name),
              text(two, name));
      case "regexp_like", "rlike" -> Patterns.rlike(one, two.constantText(name));
      case "date_add", "date_sub" ->
          operators.arithmetic(name.equals("date_add") ? "+" : "-", date(one, name), two);
      case "datediff" ->
          Term.of(Primitive.INTEGER, "%s - %s", date(one, name), date(two, name)).typed();
      case "date_format" -> casts.times().format(one, two.constantText(name));
      case "date_trunc" ->
          casts.times().truncate(two, one.constantText(name), Primitive.TIMESTAMP, name);
      case "trunc" -> casts.times().truncate(one, two.constantText(name), Primitive.DATE, name);
      default -> throw unknown(name, 2);
    };
  }

  private Term ofThree(String name, Term one, Term two, Term three) {
    return switch (name) {
      case "if" -> operators.choose(List.of(one), List.of(two, three));
      case "substring", "substr" -> substring(one, two.constantInt(name), three.constantInt(name));
      case "replace" ->
          Term.of(
              Primitive.STRING,
              "replace(%s, %s, %s)",
              text(one, name),
              text(two, name),
              text(three, name));
      default -> throw unknown(name, 3);
    };
  }

  static Term trim(String function, Term value, String characters) {
    return Term.of(
        Primitive.STRING, "%s(%s, %s)", function, text(value, function), Quote.string(characters));
  }

  private Term cased(String function, Term value) {
    casts.differs(function + ", which they apply differently to letters such as ß, İ and Σ");
    return Term.of(
        Primitive.STRING,
        "%s(%s)",
        function,
        value.failingIf(
            "regexp_matches(%s, '[^" + SIMPLY_CASED + "]')",
            function + " of a letter that the two may map differently"));
  }

  /** Spark takes 0 for 1, and counts the length from a start that lies before the text. */
  private Term substring(Term value, int position, int length) {
    Term text = text(value, "substring");
    if (position < 1 || length < 0) {
      casts.differs("substring with a position below 1 or a negative length");
    }
    if (position >= 0) {
      return Term.of(
          Primitive.STRING,
          "substring(%s, %s, %s)",
          text,
          Math.max(1, position),
          Math.max(0, length));
    }
    return Term.of(
        Primitive.STRING,
        "left(right(%1$s, %2$s), greatest(0, %3$s + least(0, length(%1$s) - %2$s)))",
        text,
        -(long) position,
        length);
  }

  private static Term whole(String function, Term value) {
    DeltaType type = value.type() instanceof Decimal decimal ? rounded(decimal, 0) : Primitive.LONG;
    return Term.of(type, "%s(%s)", value.isIntegral() ? "" : function, value).typed();
  }

  /** Spark rounds a double by its decimal spelling, which DuckDB does not. */
  private static Term round(Term value, int places) {
    if (value.type() instanceof Decimal decimal && places >= 0) {
      return Term.of(rounded(decimal, places), "%s", value).typed();
    }
    throw value.unfit(places < 0 ? "round to negative places" : "round");
  }

  private static Decimal rounded(Decimal type, int places) {
    int scale = Math.min(type.scale(), places);
    return new Decimal(
        Math.min(Casts.MAX_DIGITS, type.precision() - type.scale() + 1 + scale), scale);
  }

  private Term timePart(String name, Term value) {
    return Term.of(Primitive.INTEGER, "%s(%s)", name, casts.times().wallClock(value, name)).typed();
  }

  private static Term size(String name, Term value) {
    if (!(value.type() instanceof DeltaType.ArrayOf || value.type() instanceof DeltaType.MapOf)) {
      throw value.unfit(name);
    }
    // For NULL it is NULL or -1, as Spark's ANSI setting decides.
    return Term.of(
            Primitive.INTEGER,
            "%s(%s)",
            value.type() instanceof DeltaType.MapOf ? "cardinality" : "len",
            value.failingIf("%s IS NULL", name + " of NULL"))
        .typed();
  }

  private Term date(Term value, String user) {
    if (!value.isTemporal() && !(value.literal() instanceof String)) {
      throw value.unfit(user);
    }
    return casts.cast(value, Primitive.DATE);
  }

  private static Term text(Term value, String user) {
    return value.require(Primitive.STRING, user);
  }

  private static Term number(Term value, String user) {
    if (!value.isNumber()) {
      throw value.unfit(user);
    }
    return value;
  }

  private static UntranslatableException unknown(String name, int arguments) {
    return new UntranslatableException(
        "the function "
            + name
            + " with "
            + arguments
            + (arguments == 1 ? " argument" : " arguments"));
  }
}
