package io.tealrun.internal.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * What the library does not tell of a sheet, or tells wrongly: how far its values reach, which
 * cells are merged, and which hold an error or a formula without a result.
 */
final class XlsxSurvey {
  /** The library searches all the array formulas so far for each cell. */
  private static final long MAX_ARRAY_SEARCHES = 2_000_000_000L;

  private static final int MERGE_BYTES = 40;
  private static final int STRING_BYTES = 128;

  private final InputFile sheet;
  private final XlsxPackage workbook;
  private final XlsxRange range;
  private final int[] lastRows = new int[XlsxRange.COLUMNS];
  private final Roaring64NavigableMap errors = new Roaring64NavigableMap();
  private final Roaring64NavigableMap uncalculated = new Roaring64NavigableMap();
  private final Map<Long, String> strings = new HashMap<>();
  private final List<XlsxRange> merged = new ArrayList<>();
  private int row;
  private int column;
  private long arrayFormulas;
  private long arraySearches;

  private XlsxSurvey(InputFile sheet, XlsxPackage workbook, XlsxRange range) {
    this.sheet = sheet;
    this.workbook = workbook;
    this.range = range;
  }

  static XlsxSurvey of(InputFile sheet, XlsxPackage workbook, String id, XlsxRange range)
      throws IOException, XMLStreamException {
    var survey = new XlsxSurvey(sheet, workbook, range);
    try (XlsxPart part = workbook.openSheet(id)) {
      while (part.next()) {
        if (part.name().equals("sheetData")) {
          survey.readRows(part);
        } else if (part.name().equals("mergeCell") && part.attribute("ref").contains(":")) {
          workbook.hold(MERGE_BYTES);
          XlsxRange.parse(part.attribute("ref")).ifPresent(survey.merged::add);
        }
      }
    }
    return survey;
  }

  private void readRows(XlsxPart part) throws IOException, XMLStreamException {
    while (part.nextIn("sheetData")) {
      if (part.name().equals("row")) {
        String number = part.attribute("r");
        int next = number.isEmpty() ? row + 1 : Integer.parseInt(number);
        if (next <= row) {
          throw new IOException("row " + next + " is out of order");
        }
        row = next;
        column = -1;
      } else if (part.name().equals("c")) {
        String address = part.attribute("r");
        int next = address.isEmpty() ? column + 1 : XlsxRange.column(address);
        if (next <= column || next >= XlsxRange.COLUMNS) {
          throw new IOException("a cell of row " + row + " is out of order");
        }
        column = next;
        readCell(part);
      }
    }
  }

  private void readCell(XlsxPart part) throws IOException, XMLStreamException {
    String type = part.attribute("t");
    boolean formula = false;
    String value = null;
    while (part.nextIn("c")) {
      switch (part.name()) {
        case "v" -> value = part.text();
        case "f" -> {
          formula = true;
          arrayFormulas += part.attribute("t").equals("array") ? 1 : 0;
        }
        case "is" -> value = readString(part);
        default -> {}
      }
    }
    checkReadable(type, value);

    if (type.equals("e")) {
      errors.addLong(key(row, column));
    } else if (formula && lacksResult(type, value)) {
      uncalculated.addLong(key(row, column));
    } else if (value == null
        || value.isBlank()
        || (type.equals("s") && workbook.isBlank(Integer.parseInt(value)))) {
      return;
    }
    if (row >= range.top() && row <= range.bottom()) {
      lastRows[column] = row;
    }
  }

  private String readString(XlsxPart part) throws XMLStreamException {
    XlsxPart.InlineString string = part.inlineString();
    if (string.cluttered()) {
      workbook.hold(STRING_BYTES + string.text().length());
      strings.put(key(row, column), string.text());
    }
    return string.text();
  }

  /** Programs that cannot calculate write no result, or a zero for Excel to replace. */
  private boolean lacksResult(String type, @Nullable String value) {
    if (value == null || (value.isEmpty() && !type.matches("str|inlineStr"))) {
      return true;
    }
    return workbook.awaitsCalculation() && value.equals("0") && !type.matches("s|b|str");
  }

  private void checkReadable(String type, @Nullable String value) throws IOException {
    arraySearches += arrayFormulas;
    if (arraySearches > MAX_ARRAY_SEARCHES) {
      throw sheet.error(
          "It has too many array formulas for its size. Replace them with their values, or save the sheet as CSV.");
    } else if (type.equals("d")) {
      throw sheet
          .inColumn(XlsxRange.letters(column))
          .error(
              row,
              "The date is stored in a form that cannot be read. Open the workbook in Excel and save it again.");
    } else if (type.equals("s")
        && value != null
        && !value.isEmpty()
        && Integer.parseInt(value) >= workbook.sharedStrings()) {
      throw new IOException("the text of cell " + XlsxRange.letters(column) + row + " is missing");
    }
  }

  private static long key(int row, int column) {
    return (long) row * XlsxRange.COLUMNS + column;
  }

  /** The columns of the range that have a value in this row or below it, from left to right. */
  int[] columnsUsedFrom(int top) {
    return IntStream.rangeClosed(range.left(), range.right())
        .filter(used -> lastRows[used] >= Math.max(1, top))
        .toArray();
  }

  boolean isError(int row, int column) {
    return errors.contains(key(row, column));
  }

  boolean isUncalculated(int row, int column) {
    return uncalculated.contains(key(row, column));
  }

  /** A cell's text: the library's, unless that has more than the text in it. */
  String text(int row, int column, String fromLibrary) {
    return strings.isEmpty() ? fromLibrary : strings.getOrDefault(key(row, column), fromLibrary);
  }

  List<XlsxRange> mergedIn(XlsxRange cells) {
    return merged.stream().filter(cells::overlaps).toList();
  }
}
