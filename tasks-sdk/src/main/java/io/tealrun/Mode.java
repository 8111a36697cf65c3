package io.tealrun;

import java.util.Locale;

/** What a write does to the rows that its table already holds. */
public enum Mode {
  /** Replaces the rows and the schema in one commit. Earlier versions stay readable. */
  OVERWRITE,
  /** Adds rows, matching columns by name. */
  APPEND,
  /** Creates the table if it is absent, and otherwise does not run the query. */
  IGNORE,
  /** Updates the rows that have the same {@link Writes#key} as a new one, and inserts the rest. */
  MERGE,
  /** Keeps every version of each {@link Writes#key}, with the span in which it was valid. */
  SCD2,
  /** Replaces the rows that match {@link Writes#where}, in one commit. */
  REPLACE_WHERE,
  /** Stores the query itself as a view, and writes no rows. Other engines do not see it. */
  VIEW;

  /** The mode as a pipeline file spells it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
