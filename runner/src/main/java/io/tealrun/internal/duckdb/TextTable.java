package io.tealrun.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.tealrun.Column;
import io.tealrun.Rows;
import io.tealrun.internal.util.Counts;
import io.tealrun.internal.util.Secrets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The first rows of a result with the count of all, to be drawn as a table for people to read. */
public final class TextTable {
  /** The columns of EXPLAIN. */
  public static final List<Column> PLAN_COLUMNS =
      List.of(new Column("explain_key", "VARCHAR"), new Column("explain_value", "VARCHAR"));

  private static final Pattern NUMBER_TYPE =
      Pattern.compile(
          "U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|FLOAT|DOUBLE|DECIMAL\\([\\d, ]+\\)");

  private final List<Column> columns;

  /** The names, the types and then the rows. */
  private final List<List<String>> lines = new ArrayList<>();

  /** The output of EXPLAIN, which is already a drawing. */
  private final StringBuilder plan = new StringBuilder();

  private long count;

  private TextTable(List<Column> columns) {
    this.columns = columns;
  }

  /** Reads all the rows. They may be only the start of a result, whose size {@code total} gives. */
  static TextTable of(Rows rows, int maxRows, LongUnaryOperator total) {
    var table = new TextTable(rows.columns());
    table.addLine(i -> rows.columns().get(i).name());
    table.addLine(i -> typeLabel(rows.columns().get(i)));
    boolean isPlan = rows.columns().equals(PLAN_COLUMNS);
    long read = 0;
    while (rows.next()) {
      if (isPlan) {
        // DuckDB has cut and wrapped the text in it.
        Secrets.maskPieces(String.valueOf(rows.get(1)))
            .lines()
            .forEach(line -> table.plan.append(CellText.escape(line)).append('\n'));
      } else if (read++ < maxRows) {
        table.addLine(i -> CellText.of(rows.get(i)));
      }
    }
    table.count = total.applyAsLong(read);
    return table;
  }

  private void addLine(IntFunction<String> text) {
    lines.add(IntStream.range(0, columns.size()).mapToObj(text).map(CellText::fit).toList());
  }

  private static String typeLabel(Column column) {
    return column.type().replace(" WITH TIME ZONE", "TZ").toLowerCase(Locale.ROOT);
  }

  /** Every line ends in a line feed. Without columns there is none. */
  public String toText(int maxWidth) {
    if (columns.isEmpty() || columns.equals(PLAN_COLUMNS)) {
      return plan.toString();
    }
    List<Integer> widths =
        ColumnWidths.fit(
            IntStream.range(0, columns.size()).mapToObj(this::wanted).toList(), maxWidth);
    var text = new StringBuilder(rule(widths, "┌", "┬", "┐"));
    for (int i = 0; i < lines.size(); i++) {
      text.append(i == 2 ? rule(widths, "├", "┼", "┤") : "").append(line(lines.get(i), widths));
    }
    text.append(rule(widths, "└", "┴", "┘")).append(tally(count, "row", lines.size() - 2));
    if (widths.size() < columns.size()) {
      text.append(", ").append(tally(columns.size(), "column", widths.size()));
    }
    return text.append('\n').toString();
  }

  /** A number that is cut short would pass for another. */
  private ColumnWidths.Wanted wanted(int column) {
    int[] cells = lines.stream().mapToInt(line -> CellText.width(line.get(column))).toArray();
    return new ColumnWidths.Wanted(
        Arrays.stream(cells).max().orElseThrow(),
        isNumber(column) ? Arrays.stream(cells).skip(2).max().orElse(0) : 0);
  }

  private boolean isNumber(int column) {
    return NUMBER_TYPE.matcher(columns.get(column).type()).matches();
  }

  private static String tally(long all, String noun, int shown) {
    return Counts.count(all, noun)
        + (all > shown ? String.format(Locale.ROOT, " (%,d shown)", shown) : "");
  }

  private String line(List<String> cells, List<Integer> widths) {
    StringJoiner line = new StringJoiner(" │ ", "│ ", " │\n");
    for (int i = 0; i < widths.size(); i++) {
      String cell = CellText.cut(cells.get(i), widths.get(i));
      String padding = " ".repeat(widths.get(i) - CellText.width(cell));
      line.add(isNumber(i) ? padding + cell : cell + padding);
    }
    return line.toString();
  }

  private static String rule(List<Integer> widths, String left, String middle, String right) {
    return widths.stream()
        .map(width -> "─".repeat(width + 2))
        .collect(joining(middle, left, right + "\n"));
  }
}
