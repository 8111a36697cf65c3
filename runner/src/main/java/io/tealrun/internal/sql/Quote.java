package io.tealrun.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;

/** Turns text into SQL that stays text. */
public final class Quote {
  private Quote() {}

  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A string expression. The parser stops at NUL, so that character is spelled as a call. */
  public static String string(String text) {
    String quoted = "'" + text.replace("'", "''") + "'";
    return text.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  /** A list of strings without NUL, as one constant: the parser is slow on a long list of them. */
  public static String list(List<String> texts) {
    return texts.isEmpty()
        ? "[]::VARCHAR[]"
        : "string_split(decode(unhex('"
            + HexFormat.of().formatHex(String.join("\0", texts).getBytes(UTF_8))
            + "')), chr(0))";
  }
}
