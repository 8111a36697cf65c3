package io.tealrun.internal.formats;

import io.tealrun.TealrunException;
import io.tealrun.internal.formats.CsvTable.Scanned;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/**
 * Copies the table in one workbook to a CSV file, and records its values as a look at that file
 * would, but by their cells. From there on it is one of the files of a {@link CsvTable}.
 */
final class XlsxTable {
  private static final int SIGNATURE_BYTES = 8;

  /** The values of a column, and apart from them those of its cells that hold text. */
  private record Column(InputFile place, ColumnProfile typed, ColumnProfile texts) {}

  private final XlsxSheet sheet;
  private final XlsxLayout layout;
  private final XlsxOptions options;
  private final FileRead read;
  private final ZipArchive archive;
  private final List<Column> columns = new ArrayList<>();
  private long rows;
  private long hiddenRows;
  private long badCells;
  private long repeatedHeaders;
  private int lastRow;
  private boolean hasLineBreaks;

  private XlsxTable(XlsxSheet sheet, XlsxOptions options, FileRead read, ZipArchive archive)
      throws IOException {
    this.sheet = sheet;
    this.layout = XlsxLayout.find(sheet, options, read);
    this.options = options;
    this.read = read;
    this.archive = archive;
    this.lastRow = layout.values().top() - 1;
    for (int column = layout.values().left(); column <= layout.values().right(); column++) {
      InputFile place = sheet.place.inColumn(XlsxRange.letters(column));
      columns.add(new Column(place, new ColumnProfile(), new ColumnProfile()));
    }
  }

  static Scanned scan(InputFile file, XlsxOptions options, FileRead read) throws IOException {
    checkSignature(file);
    try (var archive = new ZipArchive(file)) {
      XlsxPackage workbook = XlsxPackage.read(file, archive);
      try (var library =
          new ReadableWorkbook(
              file.path().toFile(), new ReadingOptions(workbook.hasStyles(), false))) {
        var sheet = new XlsxSheet(file, workbook, library, options, read);
        return new XlsxTable(sheet, options, read, archive).copyTo(read.newCopy(file));
      }
    } catch (TealrunException e) {
      throw e;
    } catch (IOException | XMLStreamException | RuntimeException e) {
      // The library tells of bad content with unchecked exceptions of many kinds.
      throw file.damaged("workbook", e);
    }
  }

  private static void checkSignature(InputFile file) throws IOException {
    byte[] start;
    try (InputStream in = Files.newInputStream(file.path())) {
      start = Arrays.copyOf(in.readNBytes(SIGNATURE_BYTES), SIGNATURE_BYTES);
    }
    if (ReadableWorkbook.isOLE2Header(start)) {
      throw file.error(
          "It is an old .xls workbook, or is encrypted with a password or a sensitivity label. Save it as .xlsx without either.");
    } else if (!ReadableWorkbook.isOOXMLZipHeader(start)) {
      throw file.error(
          "It is not an .xlsx workbook. If it is text, read it with read_csv; otherwise save it as .xlsx in Excel.");
    }
  }

  private Scanned copyTo(InputFile copy) throws IOException {
    try (var out = new CsvWriter(copy, ",")) {
      for (int column = 0; column < columns.size(); column++) {
        out.field("c");
      }
      out.endRow();
      sheet.forEach(layout.values(), line -> write(line, out));
    }
    note(repeatedHeaders, "rows that repeat the header were skipped");
    note(hiddenRows, "hidden rows were read too");
    note(badCells, "cells with an error or without a result were read as NULL");
    note(
        sheet.survey.mergedIn(layout.values()).size(),
        "blocks of merged cells were read as they are stored, with the value in the first cell");
    return scanned(copy);
  }

  private boolean write(XlsxSheet.Line line, CsvWriter out) throws IOException {
    if (repeatsHeader(line)) {
      if (!options.ignoresErrors()) {
        throw sheet.place.error(line.number(), CsvRows.REPEATED_HEADER);
      }
      repeatedHeaders++;
      lastRow = line.number();
      return true;
    }
    long bytes = columns.size();
    List<String> texts = new ArrayList<>(columns.size());
    for (Column column : columns) {
      XlsxCell cell = line.cells().get(texts.size());
      String text =
          cell.textOrFail(
              sheet.place, line.number(), layout.values().left() + texts.size(), options);
      if (!text.isEmpty()) {
        (cell.kind() == XlsxCell.Kind.TEXT ? column.texts() : column.typed())
            .add(column.place(), line.number(), text);
      }
      badCells += cell.kind() == XlsxCell.Kind.BAD ? 1 : 0;
      bytes += text.length();
      hasLineBreaks |= text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
      texts.add(text);
    }
    // Many cells can share one long text, so the copy can be far larger than the sheet.
    archive.count(bytes);
    if (!texts.stream().allMatch(String::isBlank)) {
      for (String text : texts) {
        out.field(text);
      }
      out.endRow();
      rows++;
      hiddenRows += line.hidden() ? 1 : 0;
      lastRow = line.number();
    }
    return true;
  }

  private boolean repeatsHeader(XlsxSheet.Line line) {
    List<String> header = layout.header().orElse(List.of());
    return !header.isEmpty()
        && IntStream.range(0, header.size())
            .allMatch(i -> header.get(i).equals(line.cells().get(i).text()))
        && header.stream().filter(cell -> !cell.isBlank()).count() > 1;
  }

  private void note(long count, String what) {
    if (count > 0) {
      read.notes().accept(sheet.place.name() + ": " + what + " (" + count + ")");
    }
  }

  private Scanned scanned(InputFile copy) {
    var csv = new CsvOptions(options.asCsv());
    int width = columns.size();
    List<String> header = layout.header().orElse(Collections.nCopies(width, ""));
    var inCopy = new CsvLayout(csv.dialect(), 0, Optional.of(header), width, width);
    var scan = new CsvScan(width);
    scan.rowLikeValues = hasLineBreaks;
    scan.rowless = rows == 0;
    scan.blankRows = lastRow - layout.values().top() + 1 - rows - repeatedHeaders;
    for (int i = 0; i < width; i++) {
      scan.columns.get(i).addAll(columns.get(i).typed(), 0);
      scan.columns.get(i).addAll(columns.get(i).texts(), 0);
    }
    int used = CsvTable.usedColumns(inCopy, scan, csv);
    List<String> names = CsvNames.of(inCopy, csv).subList(0, used);
    List<DecimalMark> marks =
        IntStream.range(0, used)
            .mapToObj(
                i ->
                    mark(
                        columns.get(i), csv.wantsNumbers(names.get(i), i, read.targetTypes()), csv))
            .toList();
    return new Scanned(new CsvFile(copy, inCopy, names, marks, used == width), scan);
  }

  /**
   * Text that looks like a number stays text, unless an option or the table asks for numbers. Then
   * only text can show what its marks mean, since a cell's own number is stored with a point.
   */
  private static DecimalMark mark(Column column, boolean numbersWanted, CsvOptions csv) {
    if (!column.texts().hasAny(Spelling.NUMBERS)) {
      return DecimalMark.AS_IT_IS;
    } else if (!numbersWanted) {
      return DecimalMark.TEXT;
    }
    DecimalMark mark = DecimalMark.of(column.texts(), 0, ";", csv, true);
    return mark == DecimalMark.COMMA && column.typed().hasFractions() ? DecimalMark.TEXT : mark;
  }
}
