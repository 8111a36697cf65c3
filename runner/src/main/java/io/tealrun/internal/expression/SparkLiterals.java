package io.tealrun.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.DeltaType.Decimal;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Tokenizer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spark's tokens, and the values of its strings and numbers. */
final class SparkLiterals {
  private static final String NUMBER =
      "(?i)((?:\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?)(bd|[lsydf]|)(?!\\w)";
  private static final Pattern NUMBER_PARTS = Pattern.compile(NUMBER);
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(u\\p{XDigit}{4}|\\d+|.)");
  private static final List<Tokenizer.Rule> RULES =
      List.of(
          new Tokenizer.Rule(Token.Kind.QUOTED_NAME, "`(?:[^`]++|``)*+`"),
          new Tokenizer.Rule(Token.Kind.STRING, "[rR]'[^']*+'|[rR]\"[^\"]*+\""),
          new Tokenizer.Rule(
              Token.Kind.STRING, "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\""),
          new Tokenizer.Rule(Token.Kind.NUMBER, NUMBER),
          new Tokenizer.Rule(Token.Kind.SYMBOL, "<=>|<>|[!<>=]=|\\|\\||::|<<|>>"));

  private SparkLiterals() {}

  static List<Token> tokens(String spark) {
    if (spark.contains("${")) {
      throw new UntranslatableException("${, which Spark takes for a variable");
    }
    try {
      return Tokenizer.tokenize("", spark, RULES).stream().filter(Token::significant).toList();
    } catch (QueryException unclosed) {
      throw new UntranslatableException("a quote or comment that is never closed");
    }
  }

  static String name(Token token) {
    String text = token.text();
    return token.kind() == Token.Kind.WORD
        ? text
        : text.substring(1, text.length() - 1).replace("``", "`");
  }

  static Term string(Token token) {
    String quoted = token.text();
    boolean raw = Character.isLetter(quoted.charAt(0));
    String inside = quoted.substring(raw ? 2 : 1, quoted.length() - 1);
    String text =
        raw
            ? inside
            : ESCAPE
                .matcher(inside)
                .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1))));
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new UntranslatableException("half a surrogate pair in " + quoted);
    }
    return new Term("(" + Quote.string(text) + " COLLATE \"binary\")", Primitive.STRING, text);
  }

  private static String unescape(String escape) {
    if (escape.matches("U|\\d{2,}")) {
      throw new UntranslatableException("the escape \\" + escape);
    }
    return switch (escape) {
      case "0" -> "\0";
      case "b" -> "\b";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "Z" -> "\032";
      case "%", "_" -> "\\" + escape; // These are left for LIKE.
      default ->
          escape.matches("u.{4}")
              ? Character.toString(Integer.parseInt(escape.substring(1), 16))
              : escape;
    };
  }

  static Term number(Token token, boolean negative) {
    Matcher parts = NUMBER_PARTS.matcher(token.text());
    if (!parts.matches()) {
      throw new UntranslatableException("the number " + token.text());
    }
    String digits = (negative ? "-" : "") + parts.group(1);
    String suffix = parts.group(3).toLowerCase(Locale.ROOT);
    if (suffix.equals("f") || suffix.equals("d") || (suffix.isEmpty() && parts.group(2) != null)) {
      return Term.of(suffix.equals("f") ? Primitive.FLOAT : Primitive.DOUBLE, "'%s'", digits)
          .typed();
    }
    var value = new BigDecimal(digits);
    int bits = digits.matches("-?\\d+") ? value.toBigInteger().bitLength() : Integer.MAX_VALUE;
    DeltaType type =
        switch (suffix) {
          case "y" -> Primitive.BYTE;
          case "s" -> Primitive.SHORT;
          case "l" -> Primitive.LONG;
          case "bd" -> decimal(value);
          default ->
              bits < Integer.SIZE
                  ? Primitive.INTEGER
                  : bits < Long.SIZE ? Primitive.LONG : decimal(value);
        };
    return new Term("CAST('" + value.toPlainString() + "' AS " + type.sql() + ")", type, value);
  }

  /** The narrowest type that holds a number. */
  static Decimal decimal(BigDecimal value) {
    int precision = Math.max(value.precision(), value.scale());
    if (value.scale() < 0 || precision > Casts.MAX_DIGITS) {
      throw new UntranslatableException("the number " + value);
    }
    return new Decimal(precision, value.scale());
  }
}
