package io.tealrun.spark;

import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.RawSql;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Literals;
import io.tealrun.internal.sql.NumericText;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Token.Kind;
import io.tealrun.internal.util.Secrets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces each {@code $name} in Spark's SQL, in one pass, so that a value stays a value. */
record SparkParameters(String source, String sql, Map<String, @Nullable Object> params) {

  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|" + Parameters.REFERENCE);
  private static final Pattern IN_STRING =
      Pattern.compile("(?s)\\\\.|\\$\\$|" + Parameters.REFERENCE);
  private static final String PLAIN = "[\\p{L}_][\\p{L}\\p{M}0-9_]*+";

  String substitute() {
    List<Token> tokens = SparkDialect.tokenize(source, sql);
    List<Token> significant = tokens.stream().filter(Token::significant).toList();
    var out = new StringBuilder();
    for (int i = 0, seen = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      int index = token.significant() ? seen++ : -1;
      boolean inName = joinsName(Token.at(tokens, i - 1)) || joinsName(Token.at(tokens, i + 1));
      out.append(
          switch (token.kind()) {
            case STRING ->
                Character.isLetter(token.text().charAt(0))
                    ? replace(
                        token,
                        REFERENCE,
                        value ->
                            require(
                                "[^'\"]*",
                                text(value),
                                "A raw string cannot hold a quote. Leave out its r."))
                    : replace(token, IN_STRING, value -> SparkDialect.escaped(text(value)));
            case QUOTED_NAME -> replace(token, REFERENCE, value -> text(value).replace("`", "``"));
            case PARAMETER ->
                inName
                    ? replace(
                        token,
                        REFERENCE,
                        value ->
                            require(
                                "[\\p{L}\\p{M}0-9_]*",
                                text(value),
                                "Part of a name takes only letters, digits and _."))
                    : replace(token, REFERENCE, value -> bare(value, significant, index));
            default -> token.text();
          });
    }
    return out.toString();
  }

  private static boolean joinsName(Token token) {
    return token.kind() == Kind.WORD
        || token.kind() == Kind.NUMBER
        || token.kind() == Kind.PARAMETER;
  }

  private String replace(
      Token token, Pattern references, Function<@Nullable Object, String> spelling) {
    Matcher match = references.matcher(token.text());
    return match.replaceAll(
        found -> {
          String name = match.group("bare") != null ? match.group("bare") : match.group("braced");
          if (Secrets.cover(token.text(), found.start())) {
            return Matcher.quoteReplacement(found.group());
          }
          return Matcher.quoteReplacement(
              name != null
                  ? valueOf(name, token, spelling)
                  : found.group().equals("$$") ? "$" : found.group());
        });
  }

  private String valueOf(String name, Token token, Function<@Nullable Object, String> spelling) {
    if (!params.containsKey(name)) {
      throw new QueryException(
          "%s uses $%s, which has no value.%s Pass --param %2$s=…"
              .formatted(
                  SparkQuery.place(source, sql, token),
                  name,
                  Suggestions.didYouMean(name, params.keySet())));
    }
    try {
      return spelling.apply(params.get(name));
    } catch (TealrunException unusable) {
      throw new QueryException(
          SparkQuery.place(source, sql, token)
              + " cannot use $"
              + name
              + ". "
              + unusable.getMessage(),
          unusable);
    }
  }

  private String bare(@Nullable Object value, List<Token> tokens, int index) {
    if (value instanceof RawSql raw) {
      // The line break ends any comment.
      return raw.sql().contains("--") ? raw.sql() + "\n" : raw.sql();
    } else if (value instanceof Collection<?> items) {
      boolean hasText = items.stream().anyMatch(CharSequence.class::isInstance);
      String listed =
          items.stream()
              .map(item -> literal(hasText && item instanceof Number ? text(item) : item))
              .collect(joining(", "));
      if (!Token.at(tokens, index - 1).is("IN")) {
        return "array(" + listed + ")";
      }
      return items.isEmpty() ? "(SELECT NULL WHERE false)" : "(" + listed + ")";
    } else if ((value instanceof CharSequence || value instanceof Number)
        && NumericText.matches(text(value))) {
      return NumericText.spell(value, tokens, index, params);
    } else if (value instanceof CharSequence text) {
      return require(
          PLAIN + "(?:\\." + PLAIN + ")*+",
          text.toString(),
          "Outside quotes, text must be a number or a plain name. Quote it in the SQL, or pass it as RawSql.");
    }
    return literal(value);
  }

  /** An expression of the value's type, which can stand next to any operator. */
  static String literal(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = text(value);
    if (value instanceof Double || value instanceof Float) {
      return "CAST('" + text + (value instanceof Double ? "' AS DOUBLE)" : "' AS FLOAT)");
    } else if (value instanceof Number || value instanceof Boolean) {
      return text.startsWith("-") ? "(" + text + ")" : text;
    } else if (value instanceof LocalDate) {
      return "DATE " + SparkDialect.string(text);
    } else if (value instanceof LocalDateTime) {
      return "TIMESTAMP_NTZ " + SparkDialect.string(text);
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      return "TIMESTAMP_LTZ " + SparkDialect.string(text);
    }
    return SparkDialect.string(text);
  }

  private static String text(@Nullable Object value) {
    if (value == null || value instanceof Collection || value instanceof Map) {
      throw new QueryException(
          "It is " + (value == null ? "null" : "a list or map") + ", which has no text.");
    }
    return value instanceof RawSql raw ? raw.sql() : Literals.text(value);
  }

  private static String require(String shape, String text, String otherwise) {
    if (!text.matches(shape)) {
      throw new QueryException(otherwise);
    }
    return text;
  }
}
