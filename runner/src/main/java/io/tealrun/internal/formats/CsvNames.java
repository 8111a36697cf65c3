package io.tealrun.internal.formats;

import static io.tealrun.internal.sql.Quote.string;

import io.tealrun.Column;
import io.tealrun.QueryException;
import io.tealrun.internal.sql.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Names the columns of a CSV file as DuckDB does. */
final class CsvNames {
  private CsvNames() {}

  static List<String> of(CsvLayout layout, CsvOptions options) {
    List<String> header = layout.header().orElse(List.of());
    List<String> stated = options.names();
    if (stated.size() > layout.columns()) {
      throw new QueryException(
          "The option names has %s names, and the file has %s columns."
              .formatted(stated.size(), layout.columns()));
    }
    List<String> given =
        IntStream.range(0, layout.columns())
            .mapToObj(column -> column < header.size() ? header.get(column).strip() : "")
            .toList();
    // A header that has the stated names in another order is right about that order.
    if (!stated.isEmpty() && folded(given).equals(folded(stated))) {
      return given.stream()
          .map(name -> stated.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name))
          .toList();
    }
    return distinct(
        IntStream.range(0, layout.columns())
            .mapToObj(column -> column < stated.size() ? stated.get(column) : given.get(column))
            .toList());
  }

  private static List<String> folded(List<String> names) {
    return names.stream().map(Names::fold).sorted().toList();
  }

  /** The names, with a number in place of an empty one and after a repeated one. */
  static List<String> distinct(List<String> given) {
    int digits = String.valueOf(given.size() - 1).length();
    Map<String, Integer> repeats = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String cell : given) {
      String base =
          cell.isEmpty()
              ? "column" + StringUtils.leftPad(String.valueOf(names.size()), digits, '0')
              : cell;
      String name = base;
      while (repeats.putIfAbsent(Names.fold(name), 0) != null) {
        name = base + "_" + repeats.merge(Names.fold(base), 1, Integer::sum);
      }
      names.add(name);
    }
    return names;
  }

  /** What {@code normalize_names} makes of them. Only DuckDB knows its keywords, so it is asked. */
  static List<String> normalized(List<String> names, InputFile file, FileRead read)
      throws IOException {
    InputFile header = read.newCopy(file);
    try (var out = new CsvWriter(header, ",")) {
      for (String name : names) {
        out.quotedField(name);
      }
      out.endRow();
    }
    return read
        .session()
        .describe(
            "FROM read_csv([{filename: %s}], header = true, delim = ',', quote = '\"', normalize_names = true, hive_partitioning = false)"
                .formatted(string(header.path().toString())))
        .stream()
        .map(Column::name)
        .toList();
  }
}
