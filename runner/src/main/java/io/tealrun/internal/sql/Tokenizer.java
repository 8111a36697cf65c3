package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Cuts SQL into tokens by DuckDB's rules for strings, names and comments. */
public final class Tokenizer {
  private static final String LETTER = "A-Za-z_\\x{A1}-\\x{FEFE}\\x{FF00}-\\x{10FFFF}";
  private static final String COMMON_SYMBOLS = "(),.:;=[]{}";
  private static final Pattern SPACE = Pattern.compile("[\\s\\x{A0}\\x{FEFF}]+");
  private static final Pattern LINE_COMMENT = Pattern.compile("--[^\\r\\n]*");
  private static final Pattern WORD =
      Pattern.compile("[" + LETTER + "][" + LETTER + "0-9$]*(?!(?<=\\$)\\{)"); // stops at ${
  private static final Pattern NUMBER =
      Pattern.compile("[0-9][0-9_]*(\\.[0-9_]*)?([eE][+-]?[0-9]+)?");
  private static final Pattern CONTINUATION =
      Pattern.compile("[ \\t\\f]*+(?:--[^\\r\\n]*+)?[\\r\\n](?:\\s++|--[^\\r\\n]*+)*+'");
  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$([A-Za-z_]\\w*)?\\$");
  private static final Pattern PARAMETER = Pattern.compile("\\$([A-Za-z_]\\w*|\\{[A-Za-z_]\\w*})");

  /** Text that is one token in another dialect, whatever DuckDB would make of it. */
  public record Rule(Kind kind, Pattern pattern) {
    public Rule(Kind kind, String regex) {
      this(kind, Pattern.compile(regex));
    }
  }

  private final String source;
  private final String sql;
  private final Matcher matcher;
  private int start;

  private Tokenizer(String source, String sql) {
    this.source = source;
    this.sql = sql;
    this.matcher = SPACE.matcher(sql).useTransparentBounds(true);
  }

  /** All tokens, layout included. {@code source} names the text in errors. */
  public static List<Token> tokenize(String source, String sql) {
    return tokenize(source, sql, List.of());
  }

  /** All tokens of another dialect, whose rules come before DuckDB's. */
  public static List<Token> tokenize(String source, String sql, List<Rule> dialect) {
    var tokenizer = new Tokenizer(source, sql);
    List<Token> tokens = new ArrayList<>();
    while (tokenizer.start < sql.length()) {
      tokens.add(tokenizer.next(dialect));
    }
    return tokens;
  }

  /** The tokens that are not layout. */
  public static List<Token> significant(String source, String sql) {
    return tokenize(source, sql).stream().filter(Token::significant).toList();
  }

  private Token next(List<Rule> dialect) {
    for (Rule rule : dialect) {
      if (at(rule.pattern())) {
        return take(rule.kind(), matcher.end());
      }
    }
    char first = sql.charAt(start);
    if (first == '\'') {
      return take(Kind.STRING, endOfQuoted(start, Kind.STRING));
    } else if (first == '"') {
      return take(Kind.QUOTED_NAME, endOfQuoted(start, Kind.QUOTED_NAME));
    } else if ((first == 'e' || first == 'E') && sql.startsWith("'", start + 1)) {
      return take(Kind.ESCAPE_STRING, endOfEscapeString());
    } else if (sql.startsWith("/*", start)) {
      return take(Kind.COMMENT, endOfBlockComment());
    } else if (COMMON_SYMBOLS.indexOf(first) >= 0) {
      return take(Kind.SYMBOL, start + 1); // Spares trying every pattern in turn.
    } else if (at(SPACE)) {
      return take(Kind.SPACE, matcher.end());
    } else if (at(WORD)) {
      return take(Kind.WORD, matcher.end());
    } else if (at(NUMBER)) {
      return take(Kind.NUMBER, matcher.end());
    } else if (at(LINE_COMMENT)) {
      return take(Kind.COMMENT, matcher.end());
    } else if (at(DOLLAR_TAG)) {
      int close = sql.indexOf(matcher.group(), matcher.end());
      if (close < 0) {
        throw unclosed("a " + matcher.group() + " string");
      }
      return take(Kind.DOLLAR_STRING, close + matcher.group().length());
    } else if (at(PARAMETER)) {
      return take(Kind.PARAMETER, matcher.end());
    }
    return take(Kind.SYMBOL, start + 1);
  }

  private boolean at(Pattern pattern) {
    return matcher.usePattern(pattern).region(start, sql.length()).lookingAt();
  }

  private Token take(Kind kind, int end) {
    var token = new Token(kind, sql.substring(start, end), start);
    start = end;
    return token;
  }

  private int endOfQuoted(int open, Kind kind) {
    char quote = sql.charAt(open);
    for (int i = open + 1; i < sql.length(); i++) {
      char c = sql.charAt(i);
      boolean doubled = c == quote && i + 1 < sql.length() && sql.charAt(i + 1) == quote;
      if (doubled || (c == '\\' && kind == Kind.ESCAPE_STRING)) {
        i++;
      } else if (c == quote) {
        return i + 1;
      }
    }
    throw unclosed("a " + quote + " quote");
  }

  /** A string on the next line continues this one, and its backslashes escape too. */
  private int endOfEscapeString() {
    int end = endOfQuoted(start + 1, Kind.ESCAPE_STRING);
    while (matcher.usePattern(CONTINUATION).region(end, sql.length()).lookingAt()) {
      end = endOfQuoted(matcher.end() - 1, Kind.ESCAPE_STRING);
    }
    return end;
  }

  private int endOfBlockComment() {
    int depth = 0;
    for (int i = start; i < sql.length(); i++) {
      if (sql.startsWith("/*", i)) {
        depth++;
        i++;
      } else if (sql.startsWith("*/", i)) {
        i++;
        if (--depth == 0) {
          return i + 1;
        }
      }
    }
    throw unclosed("a /* comment");
  }

  private QueryException unclosed(String what) {
    return new QueryException(
        source
            + ":"
            + (1 + lineBreaks(sql, 0, start))
            + " opens "
            + what
            + " that is never closed.");
  }

  static int lineBreaks(String text, int from, int to) {
    return (int) IntStream.range(from, to).filter(i -> text.charAt(i) == '\n').count();
  }
}
