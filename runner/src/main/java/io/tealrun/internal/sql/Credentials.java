package io.tealrun.internal.sql;

import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells by its form what may be a credential, to keep it out of what is stored or passed around.
 */
public final class Credentials {
  private static final String TELLING_WORDS =
      "secret|password|passwd|token|credential|connection_string|authorization|signature"
          + "|(?:access|api|account|footer|parquet|encryption|private)[_-]?key"
          + "|(?<![a-z])(?:sas|sig|pwd)(?![a-z])";
  private static final Pattern TELLING_NAME = Pattern.compile("(?i)" + TELLING_WORDS);

  /** A group is the name before a value, which may stay. */
  private static final Pattern IN_TEXT =
      Pattern.compile(
          String.join(
              "|",
              // A URL's user, except that of abfss, which is a container.
              "(?<=://)[^/\\s'@:]++:[^/\\s']+(?=@)|(?<=(?i:https?)://)[^/\\s'@]++(?=@)",
              "(?<=[?&])([\\w.%-]++=)[^&\\s']++",
              // A part of a connection string, or a header.
              "((?i:" + TELLING_WORDS + ")=)[^;&\\s']++",
              "(\\bBearer )[\\w.~+/=-]++"));

  private static final Pattern CREATE_SECRET =
      Pattern.compile("(?i)\\bCREATE\\s+(\\w+\\s+){0,3}SECRET\\b");
  private static final Set<Token.Kind> STRINGS =
      Set.of(Token.Kind.STRING, Token.Kind.ESCAPE_STRING, Token.Kind.DOLLAR_STRING);

  private Credentials() {}

  /** Hides passwords and query values in URLs, keys in connection strings, and bearer tokens. */
  public static String hiddenInText(String text) {
    return IN_TEXT.matcher(text).replaceAll("$1$2$3…");
  }

  /** Also hides each string of a statement that attaches a database or sets up a credential. */
  public static String hiddenInSql(String statement) {
    List<Token> tokens = Tokenizer.tokenize("SQL", statement);
    boolean configures =
        startsWith(tokens, "CREATE", "SET", "PRAGMA", "CALL")
            && tokens.stream()
                .takeWhile(token -> !token.is("AS"))
                .anyMatch(token -> token.isName() && TELLING_NAME.matcher(token.text()).find());
    boolean hidesStrings = configures || startsWith(tokens, "ATTACH");
    return hiddenInText(
        tokens.stream()
            .map(token -> hidesStrings && STRINGS.contains(token.kind()) ? "'…'" : token.text())
            .collect(joining()));
  }

  /** Whether a script holds anything that would be hidden, also in a comment or as a bare word. */
  public static boolean appearIn(String script) {
    try {
      return IN_TEXT.matcher(script).find()
          || CREATE_SECRET.matcher(script).find()
          || Statement.split("SQL", script).stream()
              .anyMatch(statement -> !hiddenInSql(statement.text()).equals(statement.text()));
    } catch (TealrunException unclosedQuote) {
      return TELLING_NAME.matcher(script).find();
    }
  }

  private static boolean startsWith(List<Token> tokens, String... keywords) {
    return !tokens.isEmpty() && Stream.of(keywords).anyMatch(tokens.get(0)::is);
  }
}
