package io.tealrun.internal.sql;

import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.RawSql;
import io.tealrun.TealrunException;
import io.tealrun.internal.sql.Token.Kind;
import io.tealrun.internal.util.Secrets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces {@code $name} by the rules of the token it stands in. Errors never show a value. */
final class NamedParameters {
  private static final String NAME = Parameters.REFERENCE;
  private static final Pattern REFERENCE = Pattern.compile(NAME);
  private static final Pattern IN_QUOTES = Pattern.compile("\\$\\$|" + NAME);
  private static final Pattern IN_ESCAPE_STRING = Pattern.compile("(?s)\\\\.|\\$\\$|" + NAME);
  private static final Pattern DOTTED_NAME =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{M}0-9_]*+(?:\\.[\\p{L}_][\\p{L}\\p{M}0-9_]*+)*+");
  private static final Pattern PART_OF_NAME = Pattern.compile("[\\p{L}\\p{M}0-9_]*");

  private final Map<String, @Nullable Object> params;
  private final Set<String> variables;

  NamedParameters(Map<String, @Nullable Object> params, Set<String> variables) {
    this.params = params;
    this.variables = variables;
  }

  Statement substitute(Statement statement) {
    List<Token> tokens = Tokenizer.tokenize(statement.source(), statement.text());
    List<Token> significant = tokens.stream().filter(Token::significant).toList();
    var sql = new StringBuilder();
    for (int i = 0, seen = 0; i < tokens.size(); i++) {
      int index = tokens.get(i).significant() ? seen++ : -1;
      var site = new Site(statement, tokens.get(i));
      String text = site.token().text();
      if (!text.contains("$")) {
        sql.append(text);
        continue;
      }
      switch (site.token().kind()) {
        case STRING -> Fragments.append(sql, inString(site, isContinued(significant, index)));
        case ESCAPE_STRING -> Fragments.append(sql, inEscapeString(site));
        case QUOTED_NAME ->
            sql.append(replace(site, text, IN_QUOTES, NamedParameters::inQuotedName));
        case WORD -> sql.append(replace(site, text, REFERENCE, NamedParameters::partOfName));
        case PARAMETER -> {
          if (joinsName(tokens, i - 1) || joinsName(tokens, i + 1)) {
            sql.append(replace(site, text, REFERENCE, NamedParameters::partOfName));
          } else {

            Fragments.append(
                sql, replace(site, text, REFERENCE, value -> bare(value, significant, index)));
          }
        }
        default -> sql.append(text);
      }
    }
    return statement.withText(sql.toString());
  }

  private static boolean joinsName(List<Token> tokens, int index) {
    Kind kind = Token.at(tokens, index).kind();
    return kind == Kind.WORD || kind == Kind.NUMBER || kind == Kind.PARAMETER;
  }

  /** Whether a string is one of several in a row, which DuckDB joins by the first one's rules. */
  private static boolean isContinued(List<Token> tokens, int index) {
    return Token.at(tokens, index - 1).kind() == Kind.STRING
        || Token.at(tokens, index + 1).kind() == Kind.STRING;
  }

  private String inString(Site site, boolean continued) {
    String inside = site.token().unquoted();
    String text = replace(site, inside, IN_QUOTES, NamedParameters::text);
    if (continued
        || text.chars().filter(c -> c == '\n').count()
            == Tokenizer.lineBreaks(inside, 0, inside.length())) {
      return Quote.string(text);
    }
    // A value's line breaks are spelled as escapes, or later errors would point at the wrong line.
    String escaped = inside.replace("\\", "\\\\").replace("'", "''");
    return Literals.escapeString(
        replace(site, escaped, IN_QUOTES, value -> Literals.escaped(text(value))));
  }

  private String inEscapeString(Site site) {
    String token = site.token().text();
    String inside = token.substring(2, token.length() - 1);
    return Literals.escapeString(
        replace(site, inside, IN_ESCAPE_STRING, value -> Literals.escaped(text(value))));
  }

  private String replace(Site site, String text, Pattern references, Spelling spelling) {
    Matcher match = references.matcher(text);
    var replaced = new StringBuilder();
    while (match.find()) {
      String name = match.group("bare") != null ? match.group("bare") : match.group("braced");
      String replacement;
      if (Secrets.cover(text, match.start())) {
        replacement = match.group();
      } else if (name == null) {
        replacement = match.group().equals("$$") ? "$" : match.group();
      } else if (params.containsKey(name)) {
        try {
          replacement = spelling.of(params.get(name));
        } catch (TealrunException unusable) {
          throw new QueryException(
              site.place(text, match.start())
                  + " cannot use $"
                  + name
                  + ". "
                  + unusable.getMessage(),
              unusable);
        }
      } else if (belongsToDuckDb(site.token(), name)) {
        replacement = match.group();
      } else {
        throw new QueryException(
            site.place(text, match.start())
                + " uses $"
                + name
                + ", which has no value."
                + Suggestions.didYouMean(name, params.keySet())
                + " Pass --param "
                + name
                + "=…"
                + (references.equals(REFERENCE) ? "" : ", or write $$ for a dollar sign."));
      }
      match.appendReplacement(replaced, Matcher.quoteReplacement(replacement));
    }
    return match.appendTail(replaced).toString();
  }

  /** A name such as {@code v$session}, or the shorthand for a variable. */
  private boolean belongsToDuckDb(Token token, String name) {
    return token.kind() == Kind.WORD
        || (token.text().equals("$" + name) && variables.contains(Names.fold(name)));
  }

  /** The value in place of the token at {@code index}. */
  private String bare(@Nullable Object value, List<Token> tokens, int index) {
    if (value instanceof RawSql raw) {
      return Fragments.of(raw);
    }
    if (value instanceof Collection<?> items
        && Token.at(tokens, index - 1).is("IN")
        && isWholeNumbersAsText(items)) {
      // Unlike a list, these compare with text and with numbers.
      return items.stream().map(item -> Quote.string(text(item))).collect(joining(", ", "(", ")"));
    }
    if (value instanceof CharSequence || value instanceof Number) {
      String text = Literals.text(value);
      if (NumericText.matches(text)) {
        return NumericText.spell(value, tokens, index, params);
      } else if (value instanceof CharSequence) {
        return require(
            DOTTED_NAME,
            text,
            "Outside quotes, text must be a number or a plain name. Quote it in the SQL, or pass it as RawSql.");
      }
    }
    return Literals.of(value);
  }

  /** Whether all are whole numbers, some or all of them as text, as in {@code [09, 10]}. */
  private static boolean isWholeNumbersAsText(Collection<?> items) {
    return items.stream().anyMatch(CharSequence.class::isInstance)
        && items.stream().allMatch(item -> NumericText.isWhole(String.valueOf(item)));
  }

  private static String partOfName(@Nullable Object value) {
    return require(
        PART_OF_NAME,
        text(value),
        "Part of a name takes only letters, digits and _. Put the whole name in double quotes.");
  }

  private static String inQuotedName(@Nullable Object value) {
    String text = text(value);
    if (text.contains("\0")) {
      throw new QueryException("A name cannot hold the NUL character.");
    }
    return text.replace("\"", "\"\"");
  }

  private static String text(@Nullable Object value) {
    if (value == null
        || value instanceof Collection
        || value instanceof Map
        || value.getClass().isArray()) {
      throw new QueryException(
          "It is "
              + (value == null ? "null" : "a list or map")
              + ", which has no text. Write it on its own, without quotes.");
    }
    return value instanceof RawSql raw ? raw.sql() : Literals.text(value);
  }

  private static String require(Pattern shape, String text, String otherwise) {
    if (!shape.matcher(text).matches()) {
      throw new QueryException(otherwise);
    }
    return text;
  }

  private interface Spelling {
    String of(@Nullable Object value);
  }

  private record Site(Statement statement, Token token) {
    /** The place of an offset into some spelling of the token's text. */
    String place(String text, int offset) {
      int line = statement.from(token.offset()).line() + Tokenizer.lineBreaks(text, 0, offset);
      return statement.source() + ":" + line;
    }
  }
}
