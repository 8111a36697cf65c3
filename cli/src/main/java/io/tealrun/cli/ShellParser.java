package io.tealrun.cli;

import io.tealrun.SqlScript;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine when input needs another line, and which name is being typed. */
final class ShellParser implements Parser {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*\\.?(exit|quit)\\s*;?\\s*");

  private static final Pattern HELP = Pattern.compile("(?i)\\s*(\\.?help|\\\\?\\?)\\s*;?\\s*");

  static boolean isHelp(String input) {
    return HELP.matcher(input).matches();
  }

  static boolean isExit(String input) {
    return EXIT.matcher(input).matches();
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !isExit(line)
        && !isHelp(line)
        && !SqlScript.isComplete(line)) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet");
    }
    int start = cursor;
    while (start > 0 && isPartOfName(line.charAt(start - 1))) {
      start--;
    }
    return new TypedName(line, cursor, line.substring(start, cursor));
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  private static boolean isPartOfName(char character) {
    return Character.isLetterOrDigit(character) || "_.\"".indexOf(character) >= 0;
  }

  /** The possibly dotted name that ends at the cursor. */
  private record TypedName(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }
  }
}
