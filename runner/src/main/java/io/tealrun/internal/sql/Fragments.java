package io.tealrun.internal.sql;

import io.tealrun.QueryException;
import io.tealrun.RawSql;

/** Joins pieces of SQL so that neither changes how the other is read. */
final class Fragments {
  private Fragments() {}

  /** Appends SQL, after a space if it would otherwise fuse with what comes before it. */
  static void append(StringBuilder sql, String fragment) {
    if (!sql.isEmpty() && !fragment.isEmpty()) {
      char last = sql.charAt(sql.length() - 1);
      char first = fragment.charAt(0);
      boolean comment = (last == '-' && first == '-') || (last == '/' && first == '*');
      if (comment || (fuses(last) && fuses(first))) {
        sql.append(' ');
      }
    }
    sql.append(fragment);
  }

  /** The caller's own SQL on one line, without comments that could swallow what follows. */
  static String of(RawSql raw) {
    var line = new StringBuilder();
    for (Token token : Tokenizer.tokenize("raw SQL", raw.sql())) {
      if (token.is(";")) {
        throw new QueryException("Raw SQL is part of one statement. Remove its semicolon.");
      }
      line.append(token.significant() ? token.text() : " ");
    }
    return line.toString();
  }

  private static boolean fuses(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '\'';
  }
}
