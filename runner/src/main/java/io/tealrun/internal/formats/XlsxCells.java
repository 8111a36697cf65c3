package io.tealrun.internal.formats;

import io.tealrun.internal.formats.XlsxCell.Kind;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.jspecify.annotations.Nullable;

/** Gives the values of a sheet's cells, from what they store and from their formats. */
final class XlsxCells {
  /** How a workbook spells a character that XML cannot hold, such as a carriage return. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private static final XlsxCell ERROR =
      new XlsxCell(Kind.BAD, "The cell holds an error, such as #N/A or #DIV/0!. Correct it");
  private static final XlsxCell UNCALCULATED =
      new XlsxCell(
          Kind.BAD,
          "The cell has a formula whose result was not saved. Open the workbook in Excel and save it");
  private static final XlsxCell NO_DATE =
      new XlsxCell(
          Kind.BAD,
          "The cell is formatted as a date, and there is no such day: Excel's 29 February 1900, or one outside its calendar. Correct it");

  private final XlsxPackage workbook;
  private final XlsxSurvey survey;
  private final XlsxDates dates;
  private final int defaultFormat;
  private final Map<Integer, XlsxNumberFormat> formats = new HashMap<>();

  XlsxCells(XlsxPackage workbook, ReadableWorkbook library, XlsxSurvey survey) {
    this.workbook = workbook;
    this.survey = survey;
    this.dates = new XlsxDates(library.isDate1904());
    List<String> ids = library.getFormats();
    this.defaultFormat = ids.isEmpty() || ids.get(0) == null ? 0 : Integer.parseInt(ids.get(0));
  }

  XlsxCell valueOf(@Nullable Cell cell, int row, int column) {
    if (cell == null) {
      return XlsxCell.EMPTY;
    } else if (cell.getType() != CellType.STRING && survey.isError(row, column)) {
      return ERROR;
    } else if (survey.isUncalculated(row, column)) {
      return UNCALCULATED;
    } else if (cell.getValue() instanceof BigDecimal number) {
      return number(cell, number);
    } else if (cell.getValue() instanceof Boolean flag) {
      return new XlsxCell(Kind.TYPED, flag.toString());
    } else if (cell.getValue() instanceof String text) {
      return new XlsxCell(Kind.TEXT, unescaped(survey.text(row, column, text)));
    }
    return XlsxCell.EMPTY;
  }

  private XlsxCell number(Cell cell, BigDecimal number) {
    Integer stated = cell.getDataFormatId();
    XlsxNumberFormat format =
        formats.computeIfAbsent(
            stated == null ? defaultFormat : stated,
            id -> XlsxNumberFormat.of(id, workbook.formatCode(id)));
    if (format.masks(number)) {
      return new XlsxCell(Kind.TEXT, format.code(number));
    }
    String stored = cell.getRawValue();
    String text =
        switch (format.kind()) {
          case AMOUNT, CODE -> format.amount(number, stored.contains("E") || stored.contains("e"));
          case DATE, DATE_TIME, TIME, DURATION -> dates.spell(number.doubleValue(), format.kind());
        };
    return text == null ? NO_DATE : new XlsxCell(Kind.TYPED, text);
  }

  private static String unescaped(String text) {
    if (!text.contains("_x")) {
      return text;
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    Character.toString(Integer.parseInt(escape.group(1), 16))));
  }
}
