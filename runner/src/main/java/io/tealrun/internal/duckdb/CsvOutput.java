package io.tealrun.internal.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.Column;
import io.tealrun.Rows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV with a header. NULL is an empty field, and empty text is {@code ""}. */
final class CsvOutput {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Pattern SIGNED_NUMBER = Pattern.compile("[+-]\\d*+\\.?\\d*+");

  private final OutputStream out;
  private final boolean verbatim;
  private final Utf8Value value = new Utf8Value();

  /** A {@code BufferedOutputStream} would take a lock for each value. */
  private final byte[] buffer = new byte[BUFFER_BYTES];

  private int filled;

  private CsvOutput(OutputStream out, boolean verbatim) {
    this.out = out;
    this.verbatim = verbatim;
  }

  static void write(Rows rows, OutputStream out, boolean verbatim) throws IOException {
    new CsvOutput(out, verbatim).header(rows.columns());
    RowFormat format = (part, target, first) -> new CsvOutput(target, verbatim).rows(part);
    format.writeRows(rows, out);
    out.flush();
  }

  private void header(List<Column> columns) throws IOException {
    for (int i = 0; i < columns.size(); i++) {
      object(columns.get(i).name());
      put(i + 1 < columns.size() ? ',' : '\n');
    }
    drain();
  }

  private void rows(Rows rows) throws IOException {
    int width = rows.columns().size();
    while (rows.next()) {
      row(rows, width);
    }
    drain();
  }

  private void row(Rows rows, int width) throws IOException {
    for (int i = 0; i < width; i++) {
      switch (DuckRows.read(rows, i, value)) {
        case NUMBER, DATE -> put(value.bytes(), value.start(), value.length());
        case TEXT -> text(/* mayBeFormula= */ true);
        case OTHER -> object(rows.get(i));
      }
      put(i + 1 < width ? ',' : '\n');
    }
  }

  private void object(@Nullable Object given) throws IOException {
    if (given != null) {
      boolean nested = given instanceof List || given instanceof Map;
      byte[] bytes = (nested ? JsonOutput.toText(given) : JsonOutput.scalar(given)).getBytes(UTF_8);
      value.text(bytes, 0, bytes.length);
      text(/* mayBeFormula= */ given instanceof String);
    }
  }

  private void text(boolean mayBeFormula) throws IOException {
    byte[] bytes = value.bytes();
    int from = value.start();
    int end = from + value.length();
    boolean quoted = from == end || hasSeparator(bytes, from, end);
    if (quoted) {
      put('"');
    }
    if (mayBeFormula && !verbatim && isFormula()) {
      put('\'');
    }
    for (int at = from; quoted && at < end; at++) {
      if (bytes[at] == '"') {
        put(bytes, from, at + 1 - from);
        from = at;
      }
    }
    put(bytes, from, end - from);
    if (quoted) {
      put('"');
    }
  }

  /** Some spreadsheets also split at semicolons and tabs. */
  private static boolean hasSeparator(byte[] bytes, int from, int end) {
    for (int at = from; at < end; at++) {
      byte c = bytes[at];
      if (c == ',' || c == '"' || c == ';' || c == '\t' || c == '\r' || c == '\n') {
        return true;
      }
    }
    return false;
  }

  /** Whether a spreadsheet would run the text. */
  private boolean isFormula() {
    byte first = value.length() == 0 ? 0 : value.bytes()[value.start()];
    return switch (first) {
      case '=', '@', '\t', '\r' -> true;
      case '+', '-' ->
          !SIGNED_NUMBER
              .matcher(new String(value.bytes(), value.start(), value.length(), UTF_8))
              .matches();
      default -> false;
    };
  }

  private void put(char ascii) throws IOException {
    if (filled == buffer.length) {
      drain();
    }
    buffer[filled++] = (byte) ascii;
  }

  private void put(byte[] bytes, int from, int length) throws IOException {
    if (length <= buffer.length - filled) {
      System.arraycopy(bytes, from, buffer, filled, length);
      filled += length;
    } else {
      drain();
      out.write(bytes, from, length);
    }
  }

  private void drain() throws IOException {
    out.write(buffer, 0, filled);
    filled = 0;
  }
}
