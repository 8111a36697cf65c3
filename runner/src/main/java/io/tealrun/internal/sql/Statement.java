package io.tealrun.internal.sql;

import java.util.ArrayList;
import java.util.List;

/**
 * One SQL statement, without its semicolon or the comments around it.
 *
 * @param source the file it came from, for errors
 * @param line the line of that file on which it starts
 */
public record Statement(String source, int line, String text) {
  /** Splits a script at its semicolons, leaving out empty statements. */
  public static List<Statement> split(String source, String script) {
    List<Statement> statements = new ArrayList<>();
    int line = 1;
    int counted = 0;
    int start = -1;
    int end = 0;
    List<Token> tokens = new ArrayList<>(Tokenizer.significant(source, script));
    tokens.add(new Token(Token.Kind.SYMBOL, ";", script.length()));
    for (Token token : tokens) {
      if (!token.is(";")) {
        start = start < 0 ? token.offset() : start;
        end = token.end();
      } else if (start >= 0) {
        line += Tokenizer.lineBreaks(script, counted, start);
        counted = start;
        statements.add(new Statement(source, line, script.substring(start, end)));
        start = -1;
      }
    }
    return statements;
  }

  /** The tokens that are not layout. */
  public List<Token> tokens() {
    return Tokenizer.significant(source, text);
  }

  /** The same place in the file with other text, which should keep the line breaks. */
  public Statement withText(String newText) {
    return new Statement(source, line, newText);
  }

  /** The part from {@code offset} on, as a statement of its own. */
  public Statement from(int offset) {
    return new Statement(
        source, line + Tokenizer.lineBreaks(text, 0, offset), text.substring(offset));
  }

  /** Where the statement starts, as {@code file:line}. */
  public String place() {
    return source + ":" + line;
  }

  /** Where an offset into the text is, as {@code file:line}. */
  public String place(int offset) {
    return from(offset).place();
  }
}
