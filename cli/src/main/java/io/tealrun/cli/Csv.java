package io.tealrun.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.Column;
import io.tealrun.Rows;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV with a header. NULL is an empty field, and empty text is {@code ""}. */
final class Csv {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\r\n]");
  private static final Pattern SIGNED_NUMBER = Pattern.compile("[+-]\\d*+\\.?\\d*+");

  private final boolean verbatim;

  Csv(boolean verbatim) {
    this.verbatim = verbatim;
  }

  /** Keeps a spreadsheet from running text as a formula. */
  private static String defuseFormula(String text) {
    boolean formula =
        !text.isEmpty()
            && "=+-@\t\r".indexOf(text.charAt(0)) >= 0
            && !SIGNED_NUMBER.matcher(text).matches();
    return formula ? "'" + text : text;
  }

  void write(Rows rows, OutputStream target) throws IOException {
    var out = new BufferedWriter(new OutputStreamWriter(target, UTF_8));
    List<Column> columns = rows.columns();
    for (int i = 0; i < columns.size(); i++) {
      out.write(field(columns.get(i).name()));
      out.write(i + 1 < columns.size() ? ',' : '\n');
    }
    while (rows.next()) {
      for (int i = 0; i < columns.size(); i++) {
        out.write(field(rows.get(i)));
        out.write(i + 1 < columns.size() ? ',' : '\n');
      }
    }
    out.flush();
  }

  private String field(@Nullable Object value) throws IOException {
    if (value == null) {
      return "";
    }
    if (value instanceof String text) {
      return quoted(verbatim ? text : defuseFormula(text));
    }
    return quoted(
        value instanceof List || value instanceof Map ? Json.toText(value) : Text.of(value));
  }

  private static String quoted(String text) {
    return text.isEmpty() || NEEDS_QUOTES.matcher(text).find()
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }
}
