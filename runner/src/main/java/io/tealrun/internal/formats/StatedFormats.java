package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.internal.duckdb.Session;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The options {@code dateformat} and {@code timestampformat}. DuckDB parses every column of the
 * type by them, and fails on a value that does not match.
 */
record StatedFormats(Optional<String> date, Optional<String> timestamp, Session session) {
  static StatedFormats of(FileRead read) {
    return new StatedFormats(
        format(read, "dateformat", "date_format"),
        format(read, "timestampformat", "timestamp_format"),
        read.session());
  }

  private static Optional<String> format(FileRead read, String... names) {
    return read.options().text(names).filter(format -> !format.matches("(?i)auto|iso"));
  }

  /**
   * The type of a column that is read by one of them; empty if it is not.
   *
   * @param stated the type that an option gives it, if any
   */
  Optional<String> typeOf(String column, ColumnProfile values, @Nullable String stated) {
    if (stated != null) {
      boolean formatted =
          stated.equals("DATE")
              ? date.isPresent()
              : stated.startsWith("TIMESTAMP") && timestamp.isPresent();
      return formatted ? Optional.of(stated) : Optional.empty();
    } else if (values.isEmpty()
        || (values.hasOnly(Spelling.PLAIN_NUMBERS)
            && (values.hasFractions() || values.digits() < "yymmdd".length()))) {
      return Optional.empty();
    }
    Optional<String> matched = matchedBy(values);
    if (matched.isPresent()) {
      return matched;
    }
    boolean timed = values.has(Spelling.TIMED);
    Optional<String> meant = timed ? timestamp : date;
    if (meant.isPresent()
        && values.hasOnly(Spelling.DATES)
        && values.hasAny(Spelling.OTHER_DATES)) {
      throw firstMismatch(values, meant.get())
          .orElseThrow()
          .error(
              column,
              ", which does not match the reader's option %s. Correct the option, or read the column as VARCHAR."
                  .formatted(timed ? "timestampformat" : "dateformat"));
    }
    return Optional.empty();
  }

  /** Fails if the format would drop a time of day, or take 24 for the year 24. */
  void checkKeepsAll(String column, ColumnProfile values, String type) {
    boolean dates = type.equals("DATE");
    Optional<Sample> changed =
        values.first(
            (dates ? Spelling.TIME_OF_DAY.bit : 0)
                | ((dates ? date : timestamp).orElse("").contains("%Y")
                    ? Spelling.SHORT_YEAR.bit
                    : 0));
    if (changed.isPresent()) {
      throw changed
          .get()
          .error(
              column,
              ", which the reader's format would change. Use timestampformat for a time of day, and %y for a year of two digits.");
    }
  }

  /** The type that the format gives which these values match, if they match either. */
  Optional<String> matchedBy(ColumnProfile values) {
    if (date.isPresent() && firstMismatch(values, date.get()).isEmpty()) {
      return Optional.of("DATE");
    } else if (timestamp.isPresent() && firstMismatch(values, timestamp.get()).isEmpty()) {
      return Optional.of(hasZone() ? "TIMESTAMP WITH TIME ZONE" : "TIMESTAMP");
    }
    return Optional.empty();
  }

  private Optional<Sample> firstMismatch(ColumnProfile values, String format) {
    return values.samples().stream()
        .filter(
            sample ->
                session
                    .strings(
                        "SELECT try_strptime(%s, %s)::VARCHAR"
                            .formatted(string(sample.text()), string(format)))
                    .contains(null))
        .findFirst();
  }

  /** The type for a column of ISO dates or times, to which neither format may then apply. */
  String besides(String type) {
    String unformatted = type.equals("DATE") && date.isPresent() ? "TIMESTAMP" : type;
    if (!unformatted.startsWith("TIMESTAMP") || timestamp.isEmpty()) {
      return unformatted;
    }
    return hasZone() ? ColumnTypes.TEXT : "TIMESTAMP WITH TIME ZONE";
  }

  /** Only then does DuckDB apply the format to columns that have a time zone. */
  private boolean hasZone() {
    return timestamp.orElse("").matches("(?s).*%[zZ].*");
  }
}
