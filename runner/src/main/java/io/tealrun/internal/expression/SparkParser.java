package io.tealrun.internal.expression;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Reads one expression by Spark's grammar, and translates each part as soon as it is read. */
final class SparkParser {
  private final TokenCursor in;
  private final SparkExpression.Scope scope;
  private final Casts casts;
  private final Operators operators;
  private final Functions functions;
  private final Set<Field> columns = new LinkedHashSet<>();

  /** With {@code asWritten}, it also refuses what DuckDB itself would evaluate differently. */
  SparkParser(String spark, SparkExpression.Scope scope, boolean asWritten) {
    this.in = new TokenCursor(SparkLiterals.tokens(spark));
    this.scope = scope;
    this.casts = new Casts(new Times(scope.zone()), asWritten);
    this.operators = new Operators(casts);
    this.functions = new Functions(casts, operators);
  }

  SparkExpression parse(Optional<DeltaType> type) {
    Term whole = or();
    if (!in.atEnd()) {
      throw unexpected();
    }
    Term result = type.isPresent() ? casts.cast(whole, type.get()) : whole;
    return new SparkExpression(result.sql(), result.type(), columns);
  }

  private Term or() {
    return Operators.junction("OR", separated("OR", this::and));
  }

  private Term and() {
    return Operators.junction("AND", separated("AND", this::not));
  }

  private List<Term> separated(String separator, Supplier<Term> item) {
    List<Term> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (in.accept(separator));
    return items;
  }

  private Term not() {
    return in.acceptAny("NOT", "!") ? Operators.not(not()) : predicate();
  }

  private Term predicate() {
    Term value = comparison();
    boolean is = in.accept("IS");
    boolean negated = in.accept("NOT");
    Term result;
    if (is) {
      result = is(value);
    } else if (in.accept("BETWEEN")) {
      Term above = operators.compare(">=", value, comparison());
      expect("AND");
      result =
          Operators.junction("AND", List.of(above, operators.compare("<=", value, comparison())));
    } else if (in.accept("IN", "(")) {
      result = operators.in(value, arguments());
    } else if (in.accept("LIKE")) {
      String pattern = comparison().constantText("LIKE");
      result =
          Patterns.like(
              value, pattern, in.accept("ESCAPE") ? primary().constantText("ESCAPE") : "\\");
    } else if (in.acceptAny("RLIKE", "REGEXP")) {
      result = Patterns.rlike(value, comparison().constantText("RLIKE"));
    } else if (negated) {
      throw unexpected();
    } else {
      return value;
    }
    return negated ? Operators.not(result) : result;
  }

  private Term is(Term value) {
    if (in.accept("DISTINCT", "FROM")) {
      return Operators.not(operators.compare("<=>", value, comparison()));
    } else if (in.atAny("TRUE", "FALSE")) {
      return operators.compare("<=>", value, primary());
    }
    expect("NULL");
    return Operators.isNull(value);
  }

  private Term comparison() {
    Term left = sum();
    while (in.atAny("=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>")) {
      left = operators.compare(in.next().text(), left, sum());
    }
    return left;
  }

  private Term sum() {
    Term left = product();
    while (in.atAny("+", "-", "||")) {
      String operator = in.next().text();
      Term right = product();
      left =
          operator.equals("||")
              ? functions.call("concat", List.of(left, right))
              : operators.arithmetic(operator, left, right);
    }
    return left;
  }

  private Term product() {
    Term left = unary();
    while (in.atAny("*", "/", "%", "DIV")) {
      left = operators.arithmetic(in.next().text().toUpperCase(Locale.ROOT), left, unary());
    }
    return left;
  }

  private Term unary() {
    if (!in.atAny("-", "+")) {
      return postfix(primary());
    }
    String sign = in.next().text();
    if (sign.equals("-") && peek().kind() == Token.Kind.NUMBER) {
      return postfix(SparkLiterals.number(in.next(), /* negative= */ true));
    }
    Term operand = unary();
    if (!operand.isNumber()) {
      throw operand.unfit(sign);
    }
    return Term.of(operand.type(), "%s %s", sign, operand);
  }

  private Term postfix(Term start) {
    Term term = start;
    while (in.atAny(".", "::")) {
      if (in.next().is("::")) {
        term = casts.cast(term, type());
      } else if (term.type() instanceof Struct struct) {
        Field field = field(struct, name());
        term =
            valueOf(
                field, "struct_extract(" + term.sql() + ", " + Quote.string(field.name()) + ")");
      } else {
        throw term.unfit("a field");
      }
    }
    return term;
  }

  private Term primary() {
    if (peek().kind() == Token.Kind.NUMBER) {
      return SparkLiterals.number(in.next(), /* negative= */ false);
    } else if (peek().kind() == Token.Kind.STRING) {
      return SparkLiterals.string(in.next());
    } else if (in.accept("(")) {
      return closed(or());
    } else if (in.accept("NULL")) {
      return Term.NULL;
    } else if (in.atAny("TRUE", "FALSE")) {
      return Term.of(Primitive.BOOLEAN, "%s", in.next().text());
    } else if (in.accept("CASE")) {
      return caseWhen();
    }
    boolean bare = peek().kind() == Token.Kind.WORD;
    String name = name();
    String word = bare ? name.toLowerCase(Locale.ROOT) : "";
    if (bare && in.accept("(")) {
      return call(word);
    } else if (word.matches("date|timestamp(_ntz|_ltz)?")
        && !in.atEnd()
        && peek().kind() == Token.Kind.STRING) {
      return casts.cast(primary(), Casts.typeNamed(word));
    } else if (word.matches("current_(date|timestamp)") && scope.schema().field(name).isEmpty()) {
      return functions.call(word, List.of());
    } else if (word.equals("interval") && scope.schema().field(name).isEmpty()) {
      throw new UntranslatableException("INTERVAL");
    }
    Field column = field(scope.schema(), name);
    columns.add(column);
    return valueOf(column, scope.columnSql().apply(column));
  }

  private static Field field(Struct parent, String name) {
    return parent
        .field(name)
        .orElseThrow(
            () ->
                new UntranslatableException(
                    name + ", which is not a column or field of the table"));
  }

  /**
   * A CHAR(n) keeps that type, which next to nothing takes: Spark's padding depends on settings.
   */
  private static Term valueOf(Field field, String sql) {
    if (field.collation().isPresent()) {
      throw new UntranslatableException(
          field.name() + ", which has the collation " + field.collation().get());
    } else if (field.declaredType() instanceof DeltaType.BoundedString bounded
        && bounded.padded()) {
      return Term.of(bounded, "%s", sql);
    } else if (field.type() == Primitive.VOID) {
      return Term.NULL;
    }
    return Term.of(
        field.type(), field.type() == Primitive.STRING ? "%s COLLATE \"binary\"" : "%s", sql);
  }

  private Term caseWhen() {
    Term subject = in.at("WHEN") ? null : or();
    List<Term> conditions = new ArrayList<>();
    List<Term> values = new ArrayList<>();
    do {
      expect("WHEN");
      conditions.add(subject == null ? or() : operators.compare("=", subject, or()));
      expect("THEN");
      values.add(or());
    } while (in.at("WHEN"));
    values.add(in.accept("ELSE") ? or() : Term.NULL);
    expect("END");
    return operators.choose(conditions, values);
  }

  private Term call(String function) {
    if (function.equals("cast")) {
      Term value = or();
      expect("AS");
      return closed(casts.cast(value, type()));
    } else if (function.equals("extract")) {
      String part = name().toLowerCase(Locale.ROOT);
      expect("FROM");
      if (!part.matches("year|quarter|month|day|hour|minute")) {
        throw new UntranslatableException("extract of " + part);
      }
      return closed(functions.call(part, List.of(comparison())));
    } else if (function.equals("trim") && in.atAny("BOTH", "LEADING", "TRAILING")) {
      String side = in.next().text().toLowerCase(Locale.ROOT);
      Term characters = comparison();
      expect("FROM");
      return closed(
          Functions.trim(
              side.equals("both") ? "trim" : side.equals("leading") ? "ltrim" : "rtrim",
              comparison(),
              characters.constantText("trim")));
    }
    return functions.call(function, in.accept(")") ? List.of() : arguments());
  }

  private List<Term> arguments() {
    return closed(separated(",", this::or));
  }

  private DeltaType type() {
    String name = name().toLowerCase(Locale.ROOT);
    if (name.matches("dec|decimal|numeric")) {
      List<Term> size = in.accept("(") ? arguments() : List.of();
      return new Decimal(
          size.isEmpty() ? 10 : size.get(0).constantInt(name),
          size.size() < 2 ? 0 : size.get(1).constantInt(name));
    }
    return Casts.typeNamed(name);
  }

  private String name() {
    if (!peek().isName()) {
      throw unexpected();
    }
    return SparkLiterals.name(in.next());
  }

  private <T> T closed(T inside) {
    expect(")");
    return inside;
  }

  private void expect(String word) {
    if (!in.accept(word)) {
      throw unexpected();
    }
  }

  private Token peek() {
    if (in.atEnd()) {
      throw unexpected();
    }
    return in.peek();
  }

  private UntranslatableException unexpected() {
    return new UntranslatableException(
        in.atEnd() ? "an expression that ends too early" : "the syntax at " + in.peek().text());
  }
}
