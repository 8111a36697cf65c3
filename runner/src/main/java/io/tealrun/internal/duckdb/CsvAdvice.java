package io.tealrun.internal.duckdb;

/** Names the usual causes of CSV errors for which DuckDB gives only the symptom. */
final class CsvAdvice {
  private static final String NO_DIALECT =
      "It was not possible to automatically detect the CSV parsing dialect";
  private static final String NO_COLUMNS = "do not exist in the CSV File";

  private CsvAdvice() {}

  static String addTo(String message) {
    return message
        .replace(
            NO_DIALECT,
            NO_DIALECT
                + ". Usually the file mixes line ends (CRLF and LF), has an unclosed quote, or has rows with different numbers of fields. Save it again with one kind of line end, or mend those rows.")
        .replace(
            NO_COLUMNS,
            NO_COLUMNS
                + ". Either its header spells them differently, or another line was taken for the header: a title row above it (remove it, or pass skip = N), or a row after a line that has too few fields, such as one of only spaces.");
  }
}
