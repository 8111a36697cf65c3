package io.tealrun;

/**
 * What {@link Tealrun#optimize} did.
 *
 * @param version the table's version afterwards
 */
public record OptimizeResult(String table, long version, int filesRemoved, int filesAdded) {
  /** False if there was nothing to gain. */
  public boolean committed() {
    return filesRemoved > 0;
  }
}
