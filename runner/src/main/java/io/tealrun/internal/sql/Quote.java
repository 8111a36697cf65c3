package io.tealrun.internal.sql;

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
}
