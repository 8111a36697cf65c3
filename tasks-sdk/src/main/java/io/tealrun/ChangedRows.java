package io.tealrun;

/** How many rows a write inserted, updated and deleted. Rows that it only copied do not count. */
public record ChangedRows(long inserted, long updated, long deleted) {
  public static final ChangedRows NONE = new ChangedRows(0, 0, 0);

  public long total() {
    return inserted + updated + deleted;
  }
}
