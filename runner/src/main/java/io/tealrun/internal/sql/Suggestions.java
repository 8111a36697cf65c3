package io.tealrun.internal.sql;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a typing mistake was probably meant to be. */
public final class Suggestions {
  private static final int MAX_EDITS = 3;

  private Suggestions() {}

  /** A sentence to append to an error, with its leading space; empty if no name is close. */
  public static String didYouMean(String wrong, Collection<String> known) {
    return closest(wrong, known).map(Suggestions::sentence).orElse("");
  }

  public static String sentence(String meant) {
    return " Did you mean '" + meant + "'?";
  }

  public static Optional<String> closest(String wrong, Collection<String> known) {
    int allowed = Math.min(MAX_EDITS, Math.max(1, wrong.length() / 3));
    return known.stream()
        .filter(name -> !name.equals(wrong))
        .filter(name -> Math.abs(name.length() - wrong.length()) <= allowed)
        .filter(name -> edits(wrong, name) <= allowed)
        .sorted()
        .min(Comparator.comparingInt(name -> edits(wrong, name)));
  }

  /** Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
  private static int edits(String from, String to) {
    char[] a = from.toLowerCase(Locale.ROOT).toCharArray();
    char[] b = to.toLowerCase(Locale.ROOT).toCharArray();
    int[][] cost = new int[a.length + 1][b.length + 1];
    for (int i = 0; i <= a.length; i++) {
      for (int j = 0; j <= b.length; j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
        cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length][b.length];
  }
}
