package io.tealrun.internal.formats;

import io.tealrun.QueryException;
import io.tealrun.internal.formats.CsvHead.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Where the table is in a sheet, which is found as it is in a CSV file.
 *
 * @param values the block that has its rows of values
 * @param header the cells above those, if they name the columns
 */
record XlsxLayout(XlsxRange values, Optional<List<String>> header) {
  static XlsxLayout find(XlsxSheet sheet, XlsxOptions options, FileRead read) throws IOException {
    XlsxRange all = block(sheet, sheet.range.top(), sheet.range.left());
    List<XlsxSheet.Line> lines = new ArrayList<>();
    sheet.forEach(all, line -> lines.add(line) && lines.size() < CsvHead.ROWS);
    if (lines.isEmpty()) {
      throw empty(sheet);
    }
    int[] used = sheet.survey.columnsUsedFrom(all.top());
    CsvHead head = head(lines, used[0] - all.left());
    var csv = new CsvOptions(options.asCsv());
    // A range says where the table starts, as the option skip does for CSV.
    boolean placed = sheet.range.hasStatedTop();
    var headers =
        new CsvHeaders(
            sheet.place,
            head,
            placed ? csv.skippingNothing() : csv,
            read.targetTypes(),
            line -> "range = '" + XlsxRange.letters(used[0]) + line + "'");
    int top = headers.titleRows();
    XlsxSheet.Line first = lines.get(top);
    boolean mayBeTall = !placed && top + 1 < lines.size();
    if (mayBeTall && csv.header().isEmpty() && headers.hasOnlyWords(head.rows().get(top))) {
      // A merged cell explains a doubtful header better than its words do.
      refuseTallHeader(
          sheet, block(sheet, first.number(), used[0]), lines.get(top + 1), all.left());
    }
    boolean hasHeader = csv.header().orElseGet(() -> headers.isHeader(top));
    if (top > 0) {
      read.notes()
          .accept(sheet.place.name() + ": the title above row " + first.number() + " was skipped");
    } else if (!hasHeader && csv.header().isEmpty()) {
      read.notes().accept(sheet.place.name() + " was taken to have no header");
    }
    // Without names, columns are matched by position, which an empty one must then not shift.
    boolean positional = !hasHeader && (options.range().isPresent() || read.files().size() > 1);
    int left = positional ? all.left() : sheet.survey.columnsUsedFrom(first.number())[0];
    XlsxRange table = block(sheet, first.number(), left);
    if (!hasHeader) {
      return new XlsxLayout(table, Optional.empty());
    } else if (mayBeTall) {
      refuseTallHeader(sheet, table, lines.get(top + 1), all.left());
    }
    List<String> names = new ArrayList<>();
    for (int column = table.left(); column <= table.right(); column++) {
      XlsxCell cell = first.cells().get(column - all.left());
      names.add(cell.textOrFail(sheet.place, first.number(), column, options));
    }
    return new XlsxLayout(
        new XlsxRange(table.top() + 1, table.left(), table.bottom(), table.right()),
        Optional.of(names));
  }

  /** From this cell to the last column that has a value. */
  private static XlsxRange block(XlsxSheet sheet, int top, int left) {
    int[] used = sheet.survey.columnsUsedFrom(top);
    if (used.length == 0) {
      throw empty(sheet);
    }
    return new XlsxRange(top, left, sheet.range.bottom(), used[used.length - 1]);
  }

  private static QueryException empty(XlsxSheet sheet) {
    return sheet.place.error(
        "It has no cell with a value%s, not even a header. See the reader's options sheet and range."
            .formatted(sheet.range.equals(XlsxRange.ALL) ? "" : " in the range"));
  }

  private static CsvHead head(List<XlsxSheet.Line> lines, int emptyColumns) {
    List<Row> rows = new ArrayList<>();
    int next = 0;
    for (XlsxSheet.Line line : lines) {
      List<String> cells =
          line.cells().stream()
              .skip(emptyColumns)
              .map(cell -> cell.kind() == XlsxCell.Kind.BAD ? "" : cell.text())
              .toList();
      rows.add(new Row(line.number(), cells, !rows.isEmpty() && line.number() > next));
      next = line.number() + 1;
    }
    return new CsvHead(",", rows);
  }

  /** A header cell that is merged over others, with values under it, may head a second header. */
  private static void refuseTallHeader(
      XlsxSheet sheet, XlsxRange table, XlsxSheet.Line next, int firstColumn) {
    var header = new XlsxRange(table.top(), table.left(), table.top(), table.right());
    for (XlsxRange merged : sheet.survey.mergedIn(header)) {
      boolean overValues =
          IntStream.rangeClosed(
                  Math.max(merged.left() + 1, table.left()),
                  Math.min(merged.right(), table.right()))
              .anyMatch(column -> !next.cells().get(column - firstColumn).text().isBlank());
      boolean fromAbove = merged.top() < table.top();
      if (fromAbove || overValues || merged.bottom() >= next.number()) {
        String left = XlsxRange.letters(table.left());
        throw sheet
            .place
            .inColumn(XlsxRange.letters(merged.left()))
            .error(
                merged.top(),
                "The cell is merged with others, so the header could be in this row or below it. Say which with the reader's option range = '%s%s' or range = '%s%s'."
                    .formatted(left, merged.top(), left, fromAbove ? table.top() : next.number()));
      }
    }
  }
}
