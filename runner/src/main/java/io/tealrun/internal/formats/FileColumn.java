package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.duckdb.Session;
import java.util.List;
import java.util.Optional;

/**
 * A column of the files that a statement has read.
 *
 * @param type the one that it is read as
 * @param locator finds its values where the profile has none, as in Parquet
 */
public record FileColumn(String name, String type, ColumnProfile profile, Locator locator) {
  /** Looks for a value in the files again. */
  interface Locator {
    Optional<InputFile> fileWith(String value, Session session);
  }

  FileColumn(String name, String type, ColumnProfile profile) {
    this(name, type, profile, (value, session) -> Optional.empty());
  }

  /** A sentence that says which file has this value, if it takes a search and that finds one. */
  public Optional<String> find(String value, Session session) {
    return locator.fileWith(value, session).map(file -> new Sample(file, 0, value).describe(name));
  }

  /** The SQL of the option {@code columns} that gives these. */
  static String option(List<FileColumn> columns) {
    return columns.stream()
        .map(column -> string(column.name()) + ": " + string(column.type()))
        .collect(joining(", ", "{", "}"));
  }

  /** A sentence that says where it has a value which a table's column cannot hold, if it has. */
  public Optional<String> misfit(String tableType) {
    return ColumnTypes.misfit(profile, tableType).map(value -> value.describe(name));
  }

  /** A sentence that says where it has a value whose type would not print it as it was typed. */
  public Optional<String> lostSpelling() {
    return type.equals(ColumnTypes.TEXT)
        ? Optional.empty()
        : profile.unusuallySpelled().map(value -> value.describe(name));
  }

  /** How a reader can be told what its misfit means, after a space; empty if it cannot. */
  public String readerAdvice(String tableType) {
    if (!profile.has(Spelling.TEXT)) {
      return "";
    }
    return " If that stands for no value, give the reader the option nullstr"
        + (ColumnTypes.isDated(tableType)
            ? "; if it is a date, dateformat or timestampformat."
            : ".");
  }

  /** Says where it has a date that was left as text, and how to read it for a date column. */
  public Optional<String> unreadDate(String tableType) {
    if (!ColumnTypes.isDated(tableType) || !type.equals(ColumnTypes.TEXT)) {
      return Optional.empty();
    }
    return profile
        .first(Spelling.OTHER_DATES)
        .map(
            value ->
                "%s. Give the reader the option types = {%s: %s}, or dateformat or timestampformat."
                    .formatted(value.describe(name), string(name), string(tableType)));
  }

  /** Whether this is one of the few values that it has kept. */
  public boolean hasSample(String value) {
    return profile.samples().stream().anyMatch(sample -> sample.text().equals(value));
  }

  /** The most decimals that any of its values has. */
  public int scale() {
    return profile.scale();
  }

  /** Whether it is read as numbers that DuckDB by itself would have left as text. */
  public boolean hasConvertedNumbers() {
    return ColumnTypes.isNumeric(type)
        && profile.hasAny(Spelling.NUMBERS & ~Spelling.PLAIN_NUMBERS);
  }

  /** Whether an option of the reader gave its type. */
  public boolean isTypedByOption() {
    return profile.basis() == ColumnProfile.Basis.OPTION;
  }

  /** Whether it is read as text only because nothing has shown its type. */
  public boolean isUntyped() {
    return profile.basis() == ColumnProfile.Basis.NOTHING;
  }

  /** Whether an option of its reader gives its type. */
  public boolean isStated() {
    return profile.basis() == ColumnProfile.Basis.OPTION;
  }

  /** A sentence that says where it has a value for whose spelling alone it is read as text. */
  public Optional<String> keptSpelling() {
    return profile.basis() == ColumnProfile.Basis.SPELLING
        ? profile.unusuallySpelled().map(value -> value.describe(name))
        : Optional.empty();
  }
}
