package io.tealrun.internal.write;

import io.tealrun.internal.delta.DeltaType.BoundedString;
import io.tealrun.internal.delta.DeltaType.Struct;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.Edits;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Fits the predicate of replace_where to the strings of a table that Spark made, so that it does
 * not delete other rows than Spark would.
 */
final class ReplacePredicate {
  private ReplacePredicate() {}

  /**
   * The predicate, with the literals that it compares to a CHAR(n) column padded as that column's
   * values are. A collated column is refused, unless the predicate gives it a collation itself.
   */
  static Statement on(Struct schema, Statement where) {
    List<Token> tokens = where.tokens();
    var edits = new Edits(where);
    for (int i = 0; i < tokens.size(); i++) {
      Optional<Field> column =
          tokens.get(i).isName() ? schema.field(tokens.get(i).unquoted()) : Optional.empty();
      if (column.isEmpty()) {
        continue;
      }
      var after = new TokenCursor(tokens.subList(i + 1, tokens.size()));
      Field field = nestedField(column.get().withType(column.get().declaredType()), after);
      if (!after.at("COLLATE")) {
        Collations.checkComparable(
            field,
            where.place() + ": where",
            "Say how to compare it, as in " + field.name() + " COLLATE NOCASE.");
      }
      if (field.declaredType() instanceof BoundedString type && type.padded()) {
        Stream.concat(literalBefore(tokens.subList(0, i)).stream(), literalsAfter(after).stream())
            .forEach(
                literal -> edits.replace(literal.offset(), literal.end(), padded(literal, type)));
      }
    }
    return edits.apply();
  }

  private static Field nestedField(Field column, TokenCursor in) {
    if (column.type() instanceof Struct struct && in.accept(".") && !in.atEnd()) {
      return struct.field(in.next().unquoted()).map(field -> nestedField(field, in)).orElse(column);
    }
    return column;
  }

  /** The literal of {@code 'a' = column}. */
  private static Optional<Token> literalBefore(List<Token> tokens) {
    int operator = tokens.size();
    while (operator > 0 && isComparison(tokens.get(operator - 1))) {
      operator--;
    }
    boolean found =
        operator < tokens.size()
            && operator >= 2
            && tokens.get(operator - 1).kind() == Token.Kind.STRING
            && !tokens.get(operator - 2).is("|");
    return found ? Optional.of(tokens.get(operator - 1)) : Optional.empty();
  }

  /** The literals of a comparison, IN or BETWEEN that follows a column. */
  private static List<Token> literalsAfter(TokenCursor in) {
    List<Token> literals = new ArrayList<>();
    in.accept("NOT");
    if (in.accept("IN")) {
      in.acceptAny("(", "[");
      do {
        readLiteral(in, literals);
      } while (in.accept(","));
    } else if (in.accept("BETWEEN")) {
      if (readLiteral(in, literals) && in.accept("AND")) {
        readLiteral(in, literals);
      }
    } else if (skipComparison(in)) {
      readLiteral(in, literals);
    }
    return literals;
  }

  private static boolean skipComparison(TokenCursor in) {
    int start = in.position();
    while (!in.atEnd() && isComparison(in.peek())) {
      in.next();
    }
    return in.position() > start
        || in.accept("IS", "DISTINCT", "FROM")
        || in.accept("IS", "NOT", "DISTINCT", "FROM");
  }

  private static boolean readLiteral(TokenCursor in, List<Token> literals) {
    if (in.atEnd() || in.peek().kind() != Token.Kind.STRING) {
      return false;
    }
    Token literal = in.next();
    return !in.at("|") && literals.add(literal);
  }

  private static boolean isComparison(Token token) {
    return token.is("=") || token.is("<") || token.is(">") || token.is("!");
  }

  private static String padded(Token literal, BoundedString type) {
    return Quote.string(type.pad(literal.unquoted().replaceFirst(" +$", "")));
  }
}
