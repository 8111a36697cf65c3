package io.tealrun.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.internal.util.Secrets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;

/** Draws rows as a table for people to read. */
final class TextTable {
  private static final List<String> PLAN_COLUMNS = List.of("explain_key", "explain_value");
  private static final Pattern NUMBER_TYPE =
      Pattern.compile(
          "U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|FLOAT|DOUBLE|DECIMAL\\([\\d, ]+\\)");

  private final List<Column> columns;
  private final int[] widths;

  private TextTable(List<Column> columns) {
    this.columns = columns;
    this.widths = new int[columns.size()];
  }

  /** Draws the first rows and counts the rest. Every line ends in a line feed. */
  static String draw(Rows rows, int maxRows) {
    return draw(rows, maxRows, read -> read);
  }

  /** For rows that may be only the start of a result, whose size {@code total} gives. */
  static String draw(Rows rows, int maxRows, LongUnaryOperator total) {
    if (rows.columns().stream().map(Column::name).toList().equals(PLAN_COLUMNS)) {
      return plan(rows);
    }
    return new TextTable(rows.columns()).box(rows, maxRows, total);
  }

  /** The output of EXPLAIN is already a drawing. */
  private static String plan(Rows rows) {
    StringBuilder text = new StringBuilder();
    while (rows.next()) {
      // DuckDB has cut and wrapped the text in it.
      Secrets.maskPieces(String.valueOf(rows.get(1)))
          .lines()
          .forEach(line -> text.append(CellText.escape(line)).append('\n'));
    }
    return text.toString();
  }

  private String box(Rows rows, int maxRows, LongUnaryOperator total) {
    List<String> names = cells(i -> columns.get(i).name());
    List<String> types = cells(i -> typeLabel(columns.get(i)));
    List<List<String>> body = new ArrayList<>();
    long read = 0;
    while (rows.next()) {
      if (read++ < maxRows) {
        body.add(cells(i -> CellText.of(rows.get(i))));
      }
    }

    long count = total.applyAsLong(read);
    StringBuilder text =
        new StringBuilder(rule("┌", "┬", "┐")).append(line(names)).append(line(types));
    if (!body.isEmpty()) {
      text.append(rule("├", "┼", "┤"));
      body.forEach(cells -> text.append(line(cells)));
    }
    text.append(rule("└", "┴", "┘"))
        .append(String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count));
    if (count > body.size()) {
      text.append(String.format(Locale.ROOT, " (%,d shown)", body.size()));
    }
    return text.append('\n').toString();
  }

  private static String typeLabel(Column column) {
    return column.type().replace(" WITH TIME ZONE", "TZ").toLowerCase(Locale.ROOT);
  }

  /** The cells of one line, with the columns widened to hold them. */
  private List<String> cells(IntFunction<String> text) {
    List<String> cells = new ArrayList<>(widths.length);
    for (int i = 0; i < widths.length; i++) {
      String cell = CellText.fit(text.apply(i));
      widths[i] = Math.max(widths[i], CellText.width(cell));
      cells.add(cell);
    }
    return cells;
  }

  private String line(List<String> cells) {
    StringJoiner line = new StringJoiner(" │ ", "│ ", " │\n");
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(widths[i] - CellText.width(cell));
      line.add(
          NUMBER_TYPE.matcher(columns.get(i).type()).matches() ? padding + cell : cell + padding);
    }
    return line.toString();
  }

  private String rule(String left, String middle, String right) {
    return Arrays.stream(widths)
        .mapToObj(width -> "─".repeat(width + 2))
        .collect(joining(middle, left, right + "\n"));
  }
}
