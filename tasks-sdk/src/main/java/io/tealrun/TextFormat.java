package io.tealrun;

/** How {@link Result#writeTo} writes rows. The text is UTF-8, and numbers in it are exact. */
public enum TextFormat {
  /**
   * A header and a line for each row. Text that a spreadsheet would run as a formula gets a {@code
   * '} before it.
   */
  CSV,

  /** As {@link #CSV}, with all text as it is. */
  VERBATIM_CSV,

  /** One array of objects. */
  JSON
}
