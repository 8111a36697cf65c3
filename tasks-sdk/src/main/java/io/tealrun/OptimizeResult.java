package io.tealrun;

import java.util.Locale;

/** What {@link Tealrun#optimize} did. */
public interface OptimizeResult {
  String table();

  /** The table's version afterwards. */
  long version();

  int filesRemoved();

  int filesAdded();

  /** False if there was nothing to gain. */
  default boolean committed() {
    return filesRemoved() > 0;
  }

  /** One sentence that says what was done. */
  default String summary() {
    return committed()
        ? String.format(
            Locale.ROOT,
            "Rewrote %,d %s of %s as %s, version %s.",
            filesRemoved(),
            filesRemoved() == 1 ? "file" : "files",
            table(),
            filesAdded(),
            version())
        : "Nothing to optimize in " + table() + ".";
  }
}
