package io.tealrun.internal.sql;

import java.util.List;

/** Compares names as DuckDB does. */
public final class Names {
  private Names() {}

  /** A dotted name as one {@linkplain #fold folded} text. */
  public static String key(List<String> name) {
    return fold(String.join(".", name));
  }

  /** The name with A to Z in lower case. To DuckDB, any other letter differs from its capital. */
  public static String fold(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] >= 'A' && letters[i] <= 'Z') {
        letters[i] = Character.toLowerCase(letters[i]);
      }
    }
    return new String(letters);
  }
}
