package io.tealrun.internal.formats;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The first rows of a CSV file that are not blank, as one delimiter would cut them. */
record CsvHead(String delimiter, List<Row> rows) {
  static final int ROWS = 100;

  /**
   * @param cells empty if the row cannot be cut in this way
   * @param afterBlank whether a blank row stands between it and the one before
   */
  record Row(long line, List<String> cells, boolean afterBlank) {
    int width() {
      return cells.size();
    }

    /** How many of its cells hold something. */
    long filled() {
      return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    /** The empty string beyond its end. */
    String cell(int column) {
      return column < cells.size() ? cells.get(column).strip() : "";
    }

    /** Its width without the empty cells that it ends in. */
    int usedWidth() {
      int used = cells.size();
      while (used > 0 && cells.get(used - 1).isBlank()) {
        used--;
      }
      return used;
    }
  }

  static CsvHead read(InputFile file, CsvOptions options, String delimiter, long skip)
      throws IOException {
    List<Row> rows = new ArrayList<>();
    try (var cursor =
        new CsvCursor(
            file, options.input().open(file), options.dialect().withDelimiter(delimiter))) {
      cursor.skipLines(skip);
      boolean afterBlank = false;
      while (rows.size() < ROWS && cursor.next()) {
        if (TextInput.NOT_UTF_8.equals(cursor.problem()) && !options.ignoresErrors()) {
          throw file.error(cursor.line(), TextInput.NOT_UTF_8);
        }
        boolean blank = cursor.problem() == null && cursor.isBlankFrom(0);
        if (!blank) {
          List<String> cells =
              IntStream.range(0, cursor.problem() == null ? cursor.size() : 0)
                  .mapToObj(cursor::text)
                  .toList();
          rows.add(new Row(cursor.line(), cells, afterBlank));
        }
        afterBlank = blank;
      }
    }
    return new CsvHead(delimiter, rows);
  }

  /** The width that most rows of several cells have; 1 if there is none. */
  int usualWidth() {
    return rows.stream()
        .map(Row::width)
        .filter(width -> width > 1)
        .distinct()
        .max(Comparator.comparingLong(this::rowsOfWidth))
        .orElse(1);
  }

  /** How many rows bear the delimiter out. */
  long support() {
    int width = usualWidth();
    return width == 1 ? 0 : rowsOfWidth(width);
  }

  private long rowsOfWidth(int width) {
    return rows.stream().filter(row -> row.width() == width).count();
  }
}
