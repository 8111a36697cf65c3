package io.tealrun.internal.formats;

import io.tealrun.internal.formats.CsvHead.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Proposes a CSV file's delimiter, title and header from its first rows, and fails where they allow
 * two readings. The other rows then have to bear the proposal out.
 */
final class CsvLayoutFinder {
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");

  /** What Excel takes for a statement of the delimiter. */
  private static final Pattern SEP_LINE = Pattern.compile("(?i)sep=(.)");

  private final InputFile file;
  private final CsvOptions options;
  private final FileRead read;

  CsvLayoutFinder(InputFile file, CsvOptions options, FileRead read) {
    this.file = file;
    this.options = options;
    this.read = read;
  }

  CsvLayout find() throws IOException {
    long skip = options.skip().orElse(0);
    CsvHead head = CsvHead.read(file, options, options.delimiter().orElse(","), skip);
    if (head.rows().isEmpty()) {
      return ofEmptyFile(head);
    }
    Row top = head.rows().get(0);
    String firstLine = String.join(head.delimiter(), top.cells());
    Matcher sep = SEP_LINE.matcher(firstLine);
    if (firstLine.indexOf('\0') >= 0) {
      throw file.error(top.line(), TextInput.NOT_UTF_8);
    } else if (sep.matches() && options.skip().isEmpty()) {
      head = CsvHead.read(file, options, options.delimiter().orElse(sep.group(1)), top.line());
      return head.rows().isEmpty() ? ofEmptyFile(head) : layout(head);
    } else if (options.delimiter().isPresent()) {
      return layout(head);
    }
    List<CsvHead> candidates = new ArrayList<>(List.of(head));
    for (String other : DELIMITERS.subList(1, DELIMITERS.size())) {
      if (mayBeCutBy(head, other)) {
        candidates.add(CsvHead.read(file, options, other, skip));
      }
    }
    head = likeliest(candidates);
    if (!hasOneColumn(head)) {
      return layout(head);
    }
    return layout(CsvHead.read(file, options, CsvDialect.NO_DELIMITER, skip));
  }

  private static boolean mayBeCutBy(CsvHead head, String delimiter) {
    return head.rows().stream()
        .anyMatch(
            row ->
                row.width() == 0
                    || row.cells().stream().anyMatch(cell -> cell.contains(delimiter)));
  }

  private CsvLayout ofEmptyFile(CsvHead head) {
    if (!options.statesColumns() || options.header().orElse(true)) {
      throw file.error(
          "The file is empty, and has not even a header. If that can be right, give the reader the options columns and header = false.");
    }
    int columns = options.names().size();
    return new CsvLayout(
        options.dialect().withDelimiter(head.delimiter()),
        options.skip().orElse(0),
        Optional.empty(),
        columns,
        columns);
  }

  /** The first candidate is the comma. */
  private CsvHead likeliest(List<CsvHead> candidates) {
    Comparator<CsvHead> byFit =
        Comparator.comparing(this::cutsTop)
            .thenComparingLong(CsvHead::support)
            .thenComparingInt(head -> -headers(head).likelyTitleRows());
    CsvHead best = Collections.max(candidates, byFit);
    List<CsvHead> tied =
        new ArrayList<>(
            candidates.stream()
                .filter(head -> head.equals(best) || byFit.compare(head, best) == 0)
                .toList());
    if (tied.size() > 1 && tied.get(0).delimiter().equals(",") && hasDecimalCommas(tied.get(1))) {
      tied.remove(0);
    }
    if (tied.size() > 1 && tied.stream().anyMatch(this::hasHeaderOverValues)) {
      tied.removeIf(head -> !hasHeaderOverValues(head));
    }
    tied.sort(Comparator.comparingInt(CsvHead::usualWidth).reversed());
    CsvHead one = tied.get(0);
    if (tied.size() == 1 || one.support() == 0 || one.usualWidth() > tied.get(1).usualWidth()) {
      return one;
    }
    CsvHead other = tied.get(1);
    throw file.error(
        "Its fields could be separated by '%s' or by '%s'. Say which with the reader's option delim."
            .formatted(one.delimiter(), other.delimiter())
            .replace("\t", "\\t"));
  }

  private boolean hasHeaderOverValues(CsvHead head) {
    return headers(head).hasWordOverValues(headers(head).likelyTitleRows());
  }

  /** Whether the table's first row has the width of the others, as a header does. */
  private boolean cutsTop(CsvHead head) {
    int width = head.usualWidth();
    if (width == 1 || head.rows().isEmpty()) {
      return false;
    }
    Row top = head.rows().get(headers(head).likelyTitleRows());
    return top.width() > 1
        && Math.abs(top.width() - width) <= 1
        && head.support() * 2 >= head.rows().size() - CsvHeaders.MAX_TITLE_ROWS;
  }

  private boolean hasDecimalCommas(CsvHead head) {
    List<String> withCommas =
        head.rows().stream()
            .skip(1)
            .flatMap(row -> row.cells().stream())
            .filter(cell -> cell.contains(","))
            .toList();
    return !withCommas.isEmpty()
        && withCommas.stream()
            .allMatch(cell -> (ColumnProfile.spellingOf(file, cell) & Spelling.NUMBERS) != 0);
  }

  /** Whether the delimiter is in only a few values of a single column, if in any. */
  private boolean hasOneColumn(CsvHead head) {
    List<Row> rows = head.rows();
    if (rows.get(0).width() != 1
        || options.names().size() > 1
        || options.padsRows()
        || headers(head).likelyTitleRows() > 0) {
      return false;
    } else if (options.statesColumns()
        || rows.stream().filter(row -> row.width() > 1).count() * 2 < rows.size()) {
      return true;
    }
    throw file.error(
        rows.get(0).line(),
        "The line has one field, and most lines after it have more. If it is a title, give the reader the option skip = %s; if the file has one column, delim = ''."
            .formatted(rows.get(0).line()));
  }

  private CsvLayout layout(CsvHead head) {
    var headers = headers(head);
    int top = headers.titleRows();
    List<Row> rows = head.rows().subList(top, head.rows().size());
    Row first = rows.get(0);
    CsvDialect dialect = options.dialect().withDelimiter(head.delimiter());
    if (first.width() == 0) {
      // Reading that row will say what is wrong with it.
      return new CsvLayout(
          dialect, first.line() - 1, Optional.empty(), head.usualWidth(), head.usualWidth());
    }
    boolean header = options.header().orElseGet(() -> headers.isHeader(top));
    if (top > 0) {
      read.notes().accept(file.name() + ": the title above line " + first.line() + " was skipped");
    } else if (!header && options.header().isEmpty() && options.names().isEmpty()) {
      read.notes().accept(file.name() + " was taken to have no header");
    }
    int columns = first.width();
    int width = columns;
    if (options.statesColumns()) {
      columns = options.names().size();
      width =
          first.usedWidth() <= columns
                  && endInEmptyFields(rows.subList(header ? 1 : 0, rows.size()), columns)
              ? rows.get(rows.size() - 1).width()
              : columns;
    } else if (options.padsRows()) {
      columns =
          Math.max(options.names().size(), rows.stream().mapToInt(Row::width).max().orElseThrow());
      width = columns;
    } else if (header
        && rows.size() > 1
        && rows.get(1).width() >= first.usedWidth()
        && rows.get(1).width() < columns) {
      columns = rows.get(1).width();
      width = columns;
    } else if (header
        && rows.size() > 2
        && endInEmptyFields(rows.subList(1, rows.size()), columns)) {
      width = rows.get(1).width();
    }
    return new CsvLayout(
        dialect,
        first.line() - 1,
        header ? Optional.of(first.cells()) : Optional.empty(),
        columns,
        width);
  }

  /**
   * Whether the rows all end in a delimiter. In only some, it would show that values have moved.
   */
  private static boolean endInEmptyFields(List<Row> rows, int columns) {
    return !rows.isEmpty()
        && rows.stream().allMatch(row -> row.width() == columns + 1 && row.usedWidth() <= columns);
  }

  private CsvHeaders headers(CsvHead head) {
    return new CsvHeaders(file, head, options, read.targetTypes());
  }
}
