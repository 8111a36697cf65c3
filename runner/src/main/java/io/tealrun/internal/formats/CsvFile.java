package io.tealrun.internal.formats;

import io.tealrun.internal.sql.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file whose every row has been looked at.
 *
 * @param names those of its columns, without any at the end that have neither name nor value
 * @param marks for each of those, what its numbers show
 * @param regular whether DuckDB would find the same table in it, given its delimiter and header
 */
record CsvFile(
    InputFile file,
    CsvLayout layout,
    List<String> names,
    List<DecimalMark> marks,
    boolean regular) {
  /** Whether DuckDB can read it as it stands, with these columns and another file's options. */
  boolean isReadAs(List<String> columns, CsvLayout other) {
    return regular
        && layout.dialect().delimiter().equals(other.dialect().delimiter())
        && layout.header().isPresent() == other.header().isPresent()
        && names.stream()
            .map(Names::fold)
            .toList()
            .equals(columns.stream().map(Names::fold).toList());
  }

  /**
   * Copies its rows to a file that DuckDB can read so.
   *
   * @param respellings by position in this file; null where a value stays as it is
   */
  void copyTo(
      InputFile copy,
      List<String> columns,
      CsvLayout other,
      List<@Nullable UnaryOperator<String>> respellings,
      CsvOptions options)
      throws IOException {
    Map<String, Integer> positions = new HashMap<>();
    names.forEach(name -> positions.put(Names.fold(name), positions.size()));
    int[] fields =
        columns.stream()
            .mapToInt(name -> positions.getOrDefault(Names.fold(name), Integer.MAX_VALUE))
            .toArray();
    String nullText = options.nullTexts().isEmpty() ? "" : options.nullTexts().get(0);
    try (var out = new CsvWriter(copy, other.dialect().delimiter());
        CsvRows rows = CsvRows.fromStart(file, layout, options, options.input().open(file))) {
      if (other.header().isPresent()) {
        for (int column = 0; column < fields.length; column++) {
          out.field("c");
        }
        out.endRow();
      }
      CsvCursor row = rows.row();
      while (rows.next()) {
        for (int field : fields) {
          UnaryOperator<String> respelling =
              field < respellings.size() ? respellings.get(field) : null;
          if (rows.isNull(field)) {
            out.field(nullText);
          } else if (respelling != null) {
            out.field(respelling.apply(row.text(field)));
          } else if (row.isQuoted(field)) {
            out.quotedField(row.text(field));
          } else {
            out.field(row.bytes(), row.start(field), row.end(field));
          }
        }
        out.endRow();
      }
    }
  }
}
