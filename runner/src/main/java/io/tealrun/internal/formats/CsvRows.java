package io.tealrun.internal.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;

/** The rows of values in a CSV file, or in a part of one. A row that does not fit is an error. */
final class CsvRows implements Closeable {
  static final String REPEATED_HEADER =
      "The row repeats the header, as where two files have been joined. Remove it, or skip it with the reader's option ignore_errors = true. If both rows hold values, give header = false.";

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final InputFile file;
  private final CsvLayout layout;
  private final CsvCursor cursor;
  private final boolean pads;
  private final boolean ignoresErrors;
  private final boolean quotedNulls;
  private final byte[][] nullTexts;

  /** The header's cells; none if it has only one, which a value may well equal. */
  private final byte[][] header;

  private long blankRows;
  private long badRows;
  private boolean mended;

  private CsvRows(InputFile file, CsvLayout layout, CsvOptions options, InputStream in) {
    this.file = file;
    this.layout = layout;
    this.cursor = new CsvCursor(file, in, layout.dialect());
    this.pads = options.padsRows();
    this.ignoresErrors = options.ignoresErrors();
    this.quotedNulls = options.allowsQuotedNulls();
    this.nullTexts =
        options.nullTexts().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    this.header =
        layout.header().stream()
            .filter(cells -> cells.stream().filter(cell -> !cell.isBlank()).count() > 1)
            .flatMap(List::stream)
            .map(cell -> cell.getBytes(UTF_8))
            .toArray(byte[][]::new);
  }

  /** The rows from the file's start on. {@code in} is closed with them. */
  static CsvRows fromStart(InputFile file, CsvLayout layout, CsvOptions options, InputStream in)
      throws IOException {
    var rows = new CsvRows(file, layout, options, in);
    try {
      rows.cursor.skipLines(layout.skip());
      if (layout.header().isPresent()) {
        rows.cursor.next();
        if (rows.cursor.size() != layout.width()) {
          rows.mended = true;
        }
      }
      return rows;
    } catch (IOException | RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  /** The rows from the start of a later one on, whose line counts as the first. */
  static CsvRows fromRow(InputFile file, CsvLayout layout, CsvOptions options, InputStream in) {
    return new CsvRows(file, layout, options, in);
  }

  /** Moves to the next row of values; false if there is none. */
  boolean next() throws IOException {
    while (cursor.next()) {
      String problem =
          cursor.problem() == null && repeatsHeader() ? REPEATED_HEADER : cursor.problem();
      if (problem == null && cursor.isBlankFrom(0)) {
        blankRows++;
        // DuckDB passes over empty lines by itself, unless they could be a column's NULL.
        mended |= layout.width() == 1 || cursor.size() > 1 || cursor.end(0) > cursor.start(0);
      } else if (problem == null && fits()) {
        return true;
      } else if (ignoresErrors) {
        badRows++;
        mended |= problem != null;
      } else {
        throw file.error(cursor.line(), problem == null ? wrongWidth() : problem);
      }
    }
    return false;
  }

  private boolean repeatsHeader() {
    if (cursor.size() != header.length) {
      return false;
    }
    for (int field = header.length - 1; field > 0; field--) {
      if (!holds(field, header[field])) {
        return false;
      }
    }
    // A file that was joined to another brings its byte-order mark along, before any quote.
    String first = cursor.text(0);
    String name = new String(header[0], UTF_8);
    return first.equals(name)
        || first.equals(BYTE_ORDER_MARK + name)
        || first.equals(BYTE_ORDER_MARK + '"' + name + '"');
  }

  private boolean holds(int field, byte[] text) {
    return text.length == cursor.end(field) - cursor.start(field)
        && Arrays.equals(
            cursor.bytes(), cursor.start(field), cursor.end(field), text, 0, text.length);
  }

  private boolean fits() {
    if (cursor.size() == layout.width()
        && (layout.width() == layout.columns() || cursor.isBlankFrom(layout.columns()))) {
      return true;
    }
    boolean fits =
        cursor.size() < layout.width()
            ? pads
            : layout.dialect().lenient() || (ignoresErrors && cursor.isBlankFrom(layout.columns()));
    mended |= fits;
    return fits;
  }

  private String wrongWidth() {
    int size = cursor.size();
    String advice;
    if (cursor.text(0).startsWith("#")) {
      advice =
          "If it is a comment, remove it, or give the reader the option comment = '#', which also ends a row at any # outside quotes.";
    } else if (size < layout.width()) {
      advice =
          "The file may have been cut short. If the missing fields are meant to be NULL, give the reader the option null_padding = true.";
    } else {
      advice =
          "Put quotes around a value that has the delimiter in it. If lines above the header are to be left out, give the reader the option skip; for another delimiter, delim.";
    }
    return "The row has %s %s, and the table has %s. %s"
        .formatted(
            size,
            size == 1 ? "field" : "fields",
            size == layout.width() ? layout.columns() : layout.width(),
            advice);
  }

  /** The row that {@link #next} has moved to. */
  CsvCursor row() {
    return cursor;
  }

  boolean isNull(int field) {
    if (field >= cursor.size()) {
      return true;
    }
    for (byte[] text : nullTexts) {
      if (holds(field, text)) {
        return quotedNulls || !cursor.isQuoted(field);
      }
    }
    return false;
  }

  long blankRows() {
    return blankRows;
  }

  /** How many rows were left out because the options say to ignore errors. */
  long badRows() {
    return badRows;
  }

  /** Whether DuckDB would not read the same rows from what has been read, line ends aside. */
  boolean differFromFile() {
    return mended || cursor.isUnusual();
  }

  @Override
  public void close() throws IOException {
    cursor.close();
  }
}
