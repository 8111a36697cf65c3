package io.tealrun;

import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.Token;
import io.tealrun.internal.sql.Tokenizer;
import java.util.List;

/** Finds where statements end, by the rules for strings and comments that running them follows. */
public final class SqlScript {
  private SqlScript() {}

  /** A statement without its semicolon, and the line of the script on which it starts. */
  public record Part(int line, String sql) {}

  /** The statements of a script. Fails if it leaves a quote or a comment open. */
  public static List<Part> split(String script) {
    return Statement.split("SQL", script).stream()
        .map(statement -> new Part(statement.line(), statement.text()))
        .toList();
  }

  /** Whether no statement, quote or comment is left open. */
  public static boolean isComplete(String script) {
    try {
      List<Token> tokens = Tokenizer.significant("SQL", script);
      return tokens.isEmpty() || tokens.get(tokens.size() - 1).is(";");
    } catch (TealrunException unclosed) {
      return false;
    }
  }
}
