package io.tealrun.internal.sql;

import static java.util.stream.Collectors.joining;

import io.tealrun.TealrunException;
import io.tealrun.internal.util.Redaction;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds credentials in SQL, where {@link Redaction} alone cannot tell which strings hold one. */
public final class Credentials {
  private static final Pattern CREATE_SECRET =
      Pattern.compile("(?i)\\bCREATE\\s+(\\w+\\s+){0,3}SECRET\\b");
  private static final Set<Token.Kind> STRINGS =
      Set.of(Token.Kind.STRING, Token.Kind.ESCAPE_STRING, Token.Kind.DOLLAR_STRING);

  private Credentials() {}

  /**
   * Hides what {@link Redaction#hideCredentials} does, and each string of a statement that attaches
   * a database or sets up a credential.
   */
  public static String hiddenInSql(String statement) {
    List<Token> tokens = Tokenizer.tokenize("SQL", statement);
    Token first = Token.at(tokens, 0);
    boolean configures =
        first.isAny("CREATE", "SET", "PRAGMA", "CALL")
            && tokens.stream()
                .takeWhile(token -> !token.is("AS"))
                .anyMatch(
                    token -> token.isName() && Redaction.TELLING_NAME.matcher(token.text()).find());
    boolean hidesStrings = configures || first.is("ATTACH");
    return Redaction.hideCredentials(
        tokens.stream()
            .map(token -> hidesStrings && STRINGS.contains(token.kind()) ? "'…'" : token.text())
            .collect(joining()));
  }

  /** Whether a string or comment of a query holds a signed URL, a password or the like. */
  public static boolean appearInQuery(Statement query) {
    return Tokenizer.tokenize(query.source(), query.text()).stream()
        .map(Token::text)
        .filter(
            text ->
                text.contains("://")
                    || text.contains("Bearer ")
                    || Redaction.TELLING_NAME.matcher(text).find())
        .anyMatch(text -> !Redaction.hideCredentials(text).equals(text));
  }

  /** Whether a script holds anything that would be hidden, also in a comment or as a bare word. */
  public static boolean appearIn(String script) {
    try {
      return !Redaction.hideCredentials(script).equals(script)
          || CREATE_SECRET.matcher(script).find()
          || Statement.split("SQL", script).stream()
              .anyMatch(statement -> !hiddenInSql(statement.text()).equals(statement.text()));
    } catch (TealrunException unclosedQuote) {
      return Redaction.TELLING_NAME.matcher(script).find();
    }
  }
}
