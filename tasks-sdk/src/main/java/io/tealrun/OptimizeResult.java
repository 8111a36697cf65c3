package io.tealrun;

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
}
