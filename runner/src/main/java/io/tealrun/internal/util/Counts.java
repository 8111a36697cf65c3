package io.tealrun.internal.util;

import java.util.Locale;

/** Spells a number of things, the same in every locale. */
public final class Counts {
  private Counts() {}

  /** Such as {@code 1 row} or {@code 1,200 rows}. */
  public static String count(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }
}
