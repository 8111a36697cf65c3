package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Respells {@code nan} and {@code inf}, which DuckDB reads in any letter case, for the parser. */
final class JsonNonFinite {
  private static final int LONGEST = "-Infinity".length();

  private JsonNonFinite() {}

  /** Copies JSON text, which it closes, and tells whether it respelled anything. */
  static boolean copy(InputStream text, Path copy) throws IOException {
    boolean respelled = false;
    boolean quoted = false;
    boolean escaped = false;
    var word = new StringBuilder();
    // In this charset each byte is a character, and so comes through unchanged.
    try (var in = new BufferedReader(new InputStreamReader(text, ISO_8859_1));
        Writer out = Files.newBufferedWriter(copy, ISO_8859_1)) {
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (!quoted && word.length() <= LONGEST && (next == '-' || Character.isLetter(next))) {
          word.append((char) next);
          continue;
        }
        respelled |= flush(word, out);
        out.write(next);
        quoted ^= next == '"' && !escaped;
        // No string goes on past its line, even in a malformed one.
        quoted &= next != '\n';
        escaped = quoted && next == '\\' && !escaped;
      }
      return flush(word, out) || respelled;
    }
  }

  private static boolean flush(StringBuilder word, Writer out) throws IOException {
    if (word.isEmpty()) {
      return false;
    }
    String typed = word.toString();
    String known =
        switch (typed.toLowerCase(Locale.ROOT)) {
          case "nan", "-nan" -> "NaN";
          case "inf", "infinity" -> "Infinity";
          case "-inf", "-infinity" -> "-Infinity";
          default -> typed;
        };
    out.write(known);
    word.setLength(0);
    return !known.equals(typed);
  }
}
