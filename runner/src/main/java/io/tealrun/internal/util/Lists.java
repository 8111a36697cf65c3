package io.tealrun.internal.util;

import java.util.ArrayList;
import java.util.List;

/** Cuts lists into batches. */
public final class Lists {
  private Lists() {}

  /** Consecutive pieces of at most {@code size} items. */
  public static <T> List<List<T>> batches(List<T> items, int size) {
    List<List<T>> batches = new ArrayList<>();
    for (int start = 0; start < items.size(); start += size) {
      batches.add(items.subList(start, Math.min(items.size(), start + size)));
    }
    return batches;
  }
}
