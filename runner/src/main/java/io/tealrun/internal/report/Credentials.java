package io.tealrun.internal.report;

import static java.util.stream.Collectors.joining;

import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Tokenizer;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hides what may be a credential, since a report gets passed around. */
final class Credentials {
  private static final Pattern IN_URL =
      Pattern.compile("(?<=://)[^/\\s'@:]++:[^/\\s'@]++(?=@)|(?<=[?&])([\\w.%-]++=)[^&\\s']++");
  private static final Pattern TELLING_NAME =
      Pattern.compile(
          "(?i)secret|password|passwd|token|credential|connection_string|authorization|(access|api|account|footer|parquet|encryption)_?key");
  private static final Set<Token.Kind> STRINGS =
      Set.of(Token.Kind.STRING, Token.Kind.ESCAPE_STRING, Token.Kind.DOLLAR_STRING);

  private Credentials() {}

  /** Hides passwords and query values in URLs. */
  static String hiddenInText(String text) {
    return IN_URL.matcher(text).replaceAll("$1…");
  }

  /** Also hides each string of a statement that attaches a database or sets up a credential. */
  static String hiddenInSql(String statement) {
    List<Token> tokens = Tokenizer.tokenize("the report", statement);
    boolean configures =
        tokens.stream()
                .limit(1)
                .anyMatch(first -> Stream.of("CREATE", "SET", "PRAGMA", "CALL").anyMatch(first::is))
            && tokens.stream()
                .takeWhile(token -> !token.is("AS"))
                .anyMatch(token -> token.isName() && TELLING_NAME.matcher(token.text()).find());
    boolean attaches = tokens.stream().limit(1).anyMatch(first -> first.is("ATTACH"));
    return hiddenInText(
        tokens.stream()
            .map(
                token ->
                    (configures || attaches) && STRINGS.contains(token.kind())
                        ? "'…'"
                        : token.text())
            .collect(joining()));
  }
}
