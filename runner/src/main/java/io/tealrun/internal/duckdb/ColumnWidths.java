package io.tealrun.internal.duckdb;

import java.util.List;
import java.util.stream.IntStream;

/** Shares out a terminal's width among the columns of a {@link TextTable}. */
final class ColumnWidths {
  /** A narrower column would say too little to be worth its place. */
  private static final int NARROWEST = 12;

  /** A rule and two spaces. */
  private static final int FRAME = 3;

  /** The width of a column's widest cell, and of the widest that must not be cut. */
  record Wanted(int whole, int least) {
    int within(int limit) {
      return Math.max(least, Math.min(whole, limit));
    }
  }

  private ColumnWidths() {}

  /**
   * The widths of as many of the first columns as fit, and at least one. The widest give way first.
   */
  static List<Integer> fit(List<Wanted> columns, int maxWidth) {
    int shown = 1;
    long used = width(columns.subList(0, 1), NARROWEST);
    while (shown < columns.size()
        && used + FRAME + columns.get(shown).within(NARROWEST) <= maxWidth) {
      used += FRAME + columns.get(shown++).within(NARROWEST);
    }
    List<Wanted> kept = columns.subList(0, shown);
    int widest = kept.stream().mapToInt(Wanted::whole).max().orElseThrow();
    int limit =
        IntStream.iterate(widest, tried -> tried - 1)
            .filter(tried -> tried <= 1 || width(kept, tried) <= maxWidth)
            .findFirst()
            .orElseThrow();
    return kept.stream().map(column -> column.within(limit)).toList();
  }

  private static long width(List<Wanted> columns, int limit) {
    return 1 + columns.stream().mapToLong(column -> FRAME + column.within(limit)).sum();
  }
}
