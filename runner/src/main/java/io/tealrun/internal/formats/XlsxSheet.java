package io.tealrun.internal.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** The sheet of a workbook that a call reads, with the rows of its range that hold anything. */
final class XlsxSheet {
  /**
   * @param number as Excel shows it
   * @param cells from the first column that was asked for
   */
  record Line(int number, List<XlsxCell> cells, boolean hidden) {}

  /** Takes rows until it returns false. */
  interface Visitor {
    boolean visit(Line line) throws IOException;
  }

  /** The workbook, under a name that has the sheet's in it. */
  final InputFile place;

  final XlsxRange range;
  final XlsxSurvey survey;
  private final Sheet sheet;
  private final XlsxCells cells;

  XlsxSheet(
      InputFile file,
      XlsxPackage workbook,
      ReadableWorkbook library,
      XlsxOptions options,
      FileRead read)
      throws IOException, XMLStreamException {
    List<Sheet> sheets =
        library.getSheets().filter(other -> workbook.isWorksheet(other.getId())).toList();
    this.sheet = choose(file, sheets, options);
    if (options.sheet().isEmpty() && sheets.size() > 1) {
      read.notes()
          .accept(
              "%s: of its %s sheets, %s was read"
                  .formatted(file.name(), sheets.size(), sheet.getName()));
    }
    this.place = file.inSheet(sheet.getName());
    this.range = options.range().orElse(XlsxRange.ALL);
    this.survey = XlsxSurvey.of(place, workbook, sheet.getId(), range);
    this.cells = new XlsxCells(workbook, library, survey);
  }

  /** Unless one is named, the first that Excel shows. */
  private static Sheet choose(InputFile file, List<Sheet> sheets, XlsxOptions options) {
    String name = options.sheet().orElse(null);
    for (Sheet sheet : sheets) {
      if (name == null
          ? sheet.getVisibility() == SheetVisibility.VISIBLE
          : sheet.getName().equalsIgnoreCase(name)) {
        return sheet;
      }
    }
    throw file.error(
        "It has no %s. Give the reader's option sheet one of these: '%s'."
            .formatted(
                name == null ? "visible sheet" : "sheet called '" + name + "'",
                String.join("', '", sheets.stream().map(Sheet::getName).toList())));
  }

  /** Visits the rows of a block that are not blank within it. */
  void forEach(XlsxRange block, Visitor visitor) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      int number = 0;
      for (Iterator<Row> each = rows.iterator(); each.hasNext(); ) {
        Row row = each.next();
        // The library counts rows that have no number from 0.
        number = Math.max(number + 1, row.getRowNum());
        if (number > block.bottom()) {
          return;
        } else if (number >= block.top() && row.getCellCount() > block.left()) {
          Line line = line(row, number, block);
          if (!line.cells().stream().allMatch(cell -> cell.text().isBlank())
              && !visitor.visit(line)) {
            return;
          }
        }
      }
    }
  }

  private Line line(Row row, int number, XlsxRange block) {
    List<XlsxCell> values = new ArrayList<>(block.right() - block.left() + 1);
    for (int column = block.left(); column <= block.right(); column++) {
      values.add(
          cells.valueOf(column < row.getCellCount() ? row.getCell(column) : null, number, column));
    }
    return new Line(number, values, row.isHidden());
  }
}
