package io.tealrun.internal.sql;

/**
 * Something that a statement does besides reading the tables and files that it names.
 *
 * @param description a clause for messages, such as "it uses random()"
 */
public record Effect(Kind kind, String description) {
  /** The effects that tealrun acts on. */
  public enum Kind {
    /** DuckDB's parser gave no tree for it, so it could do anything. */
    UNPARSED,
    LISTS_CATALOG,
    WRITES_FILES,
    READS_CLOCK,
    COMPUTES_VARIABLE_NAME,
    /** For any other reason, the same tables and files may give another result. */
    UNREPEATABLE,
    /** It has a PIVOT that reads rows to learn its columns. */
    DYNAMIC_PIVOT
  }
}
