package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import io.tealrun.internal.formats.CsvHead.Row;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells titles and headers from rows of values, among the first rows of a file or a sheet.
 *
 * @param startAt spells the option that starts the table at a line
 */
record CsvHeaders(
    InputFile file,
    CsvHead head,
    CsvOptions options,
    TargetTypes target,
    LongFunction<String> startAt) {
  /** What a column's name is spelled like. */
  private static final int WORDS =
      Spelling.mask(Spelling.TEXT, Spelling.YES, Spelling.NO, Spelling.NOT_FINITE);

  static final int MAX_TITLE_ROWS = 20;

  /** What programs and people write where a value is missing. */
  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)[#<]?n[./]?a[.>]?|na[nt]|[+-]?inf(inity)?|n\\.?d\\.?|\\(?(null|none|nil|missing|unknown|blank)\\)?"
              + "|tb[acd]|\\\\N|[-–—?.*]+|#[\\w/]+[!?]");

  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  CsvHeaders(InputFile file, CsvHead head, CsvOptions options, TargetTypes target) {
    this(file, head, options, target, line -> "skip = " + (line - 1));
  }

  /** How many rows stand above the header. It fails if one of them could be the header itself. */
  int titleRows() {
    int top = likelyTitleRows();
    if (top > 0 && !standsApart(top)) {
      throw titleOrHeader(row(0), row(top));
    }
    return top;
  }

  /** How many rows seem to stand above the header. They fill fewer cells than it does. */
  int likelyTitleRows() {
    if (options.skip().isPresent() || !options.header().orElse(true)) {
      return 0;
    }
    long widestAbove = 0;
    for (int index = 1; index < Math.min(MAX_TITLE_ROWS, head.rows().size()); index++) {
      Row above = row(index - 1);
      widestAbove = Math.max(widestAbove, above.width() == 0 ? 1 : above.filled());
      Row row = row(index);
      if (row.filled() > widestAbove
          && hasOnlyWords(row)
          && !hasKnownNames(row(0))
          && seemsHeader(index, widestAbove)) {
        return index;
      }
    }
    return 0;
  }

  private boolean seemsHeader(int index, long widestAbove) {
    Row above = row(index - 1);
    Row row = row(index);
    boolean phrase =
        above.width() == row.width() && row.filled() > 2 && above.cell(0).contains(" ");
    return hasKnownNames(row)
        || hasWordOverValues(index)
        || (widestAbove == 1 && (row.afterBlank() || phrase));
  }

  /** Whether something shows that no row above this one is the header. */
  private boolean standsApart(int index) {
    Row row = row(index);
    List<Row> above = head.rows().subList(0, index);
    boolean spaced = index + 1 < head.rows().size() && row(index + 1).afterBlank();
    boolean parted = !spaced && row.afterBlank();
    return hasKnownNames(row) || parted || above.stream().allMatch(line -> isCaption(line, row));
  }

  /** A lone cell or a label. A header may have gaps, but then it names the last column. */
  private static boolean isCaption(Row line, Row header) {
    return line.usedWidth() < header.usedWidth()
        && (line.filled() <= 1 || line.cell(0).endsWith(":"));
  }

  /** Whether a row names the columns. It fails if the row could as well hold values, or a title. */
  boolean isHeader(int index) {
    Row row = row(index);
    if (hasKnownNames(row)) {
      return true;
    }
    List<Integer> values =
        IntStream.range(0, row.width())
            .filter(column -> isValue(row.cell(column)))
            .boxed()
            .toList();
    if (values.isEmpty()) {
      refusePossibleTitle(index);
      boolean lacksValue =
          overValues(index, 1, this::isNull) || overValues(index, 0, CsvHeaders::isMissing);
      if ((options.names().isEmpty() && !lacksValue) || hasWordOverValues(index)) {
        return true;
      }
    } else if (headsAmounts(index, values)) {
      if (values.size() > 1 || hasWordOverValues(index) || !isYear(row.cell(values.get(0)))) {
        return true;
      }
    } else if (!hasWordOverValues(index) && !overValues(index, 0, CsvHeaders::isMissing)) {
      return false;
    }
    throw file.error(
        row.line(),
        "The line could be a header, or hold values. Say which with the reader's option header = true or header = false.");
  }

  private void refusePossibleTitle(int index) {
    if (options.skip().isPresent() || index + 1 == head.rows().size()) {
      return;
    }
    Row row = row(index);
    Row next = row(index + 1);
    boolean lone =
        row.usedWidth() < next.usedWidth()
            && row.width() == next.width()
            && (row.usedWidth() == 1 || hasOnlyWords(next));
    boolean padded =
        options.padsRows()
            && row.width() < next.width()
            && hasOnlyWords(next)
            && hasWordOverValues(index + 1);
    boolean overAnotherHeader =
        next.afterBlank()
            && hasOnlyWords(next)
            && hasWordOverValues(index + 1)
            && !row(index + 2).afterBlank();
    if (lone || padded || overAnotherHeader) {
      throw titleOrHeader(row, next);
    }
  }

  private QueryException titleOrHeader(Row row, Row later) {
    return file.error(
        row.line(),
        "The line could be a title, or the header. Say which with the reader's option %s or %s."
            .formatted(startAt.apply(later.line()), startAt.apply(row.line())));
  }

  /** Whether the row's values are all years, days or times, with other numbers below them. */
  private boolean headsAmounts(int index, List<Integer> columns) {
    Predicate<String> period = cell -> isYear(cell) || isDate(cell);
    return columns.stream()
        .allMatch(
            column ->
                period.test(row(index).cell(column))
                    && mostlyBelow(index, column, cell -> isValue(cell) && !period.test(cell)));
  }

  private static boolean isYear(String cell) {
    return YEAR.matcher(cell).matches();
  }

  private boolean hasKnownNames(Row row) {
    long known =
        row.cells().stream()
            .map(String::strip)
            .filter(
                cell ->
                    !target.of(cell).isEmpty()
                        || options.names().stream().anyMatch(cell::equalsIgnoreCase))
            .count();
    return known * 2 > Math.max(row.filled(), head.usualWidth() - 1);
  }

  boolean hasOnlyWords(Row row) {
    return row.filled() > 0 && row.cells().stream().map(String::strip).noneMatch(this::isValue);
  }

  boolean hasWordOverValues(int index) {
    return overValues(index, 0, cell -> !isNull(cell) && !isValue(cell) && !isMissing(cell));
  }

  /** Whether a row has such a cell, from a column on, with mostly values below it. */
  private boolean overValues(int index, int firstColumn, Predicate<String> kind) {
    Row row = row(index);
    return IntStream.range(firstColumn, row.width())
        .anyMatch(
            column -> kind.test(row.cell(column)) && mostlyBelow(index, column, this::isValue));
  }

  private static boolean isMissing(String cell) {
    return MISSING.matcher(cell).matches();
  }

  private boolean mostlyBelow(int index, int column, Predicate<String> condition) {
    List<String> cells =
        head.rows().stream()
            .skip(index + 1L)
            .map(row -> row.cell(column))
            .filter(cell -> !isNull(cell) && !isMissing(cell))
            .toList();
    return cells.stream().filter(condition).count() * 2 > cells.size();
  }

  private boolean isValue(String cell) {
    return !isNull(cell) && (ColumnProfile.spellingOf(file, cell) & WORDS) == 0;
  }

  private boolean isDate(String cell) {
    return (ColumnProfile.spellingOf(file, cell) & (Spelling.DATES | Spelling.TIME.bit)) != 0;
  }

  private boolean isNull(String cell) {
    return cell.isEmpty() || options.nullTexts().contains(cell);
  }

  private Row row(int index) {
    return head.rows().get(index);
  }
}
