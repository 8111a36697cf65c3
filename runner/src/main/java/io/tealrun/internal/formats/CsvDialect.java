package io.tealrun.internal.formats;

/**
 * How a CSV file separates and quotes its fields.
 *
 * @param quote an ASCII character, or {@link #NONE}; likewise {@code escape} and {@code comment}
 * @param lenient whether a quote that does not end its field is part of it
 */
record CsvDialect(String delimiter, int quote, int escape, int comment, boolean lenient) {
  /** Equal to no byte. */
  static final int NONE = 1 << Byte.SIZE;

  /** The delimiter of a file with one column, whose values may hold any of the usual ones. */
  static final String NO_DELIMITER = "\u001F";

  CsvDialect withDelimiter(String other) {
    return new CsvDialect(other, quote, escape, comment, lenient);
  }

  /** Whether it quotes as RFC 4180 does, which is how DuckDB is told to read. */
  boolean isStandard() {
    return quote == '"' && escape == '"' && !lenient;
  }
}
