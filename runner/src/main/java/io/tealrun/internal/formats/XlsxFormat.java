package io.tealrun.internal.formats;

import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Excel workbooks. DuckDB reads a CSV copy of each one's sheet, and so needs no extension. */
final class XlsxFormat implements FileFormat {
  private static final Set<String> PASSED_ON =
      Set.of(
          "filename",
          "allow_empty",
          "hive_types",
          "hive_types_autocast",
          "dateformat",
          "timestampformat");

  private final CsvFormat csv = new CsvFormat();

  @Override
  public String reader() {
    return csv.reader();
  }

  @Override
  public List<String> plannedOptions() {
    return csv.plannedOptions();
  }

  @Override
  public boolean passesOn(String option) {
    return PASSED_ON.contains(option);
  }

  @Override
  public List<String> extensions() {
    return List.of("xlsx", "xlsm");
  }

  @Override
  public ReadPlan plan(FileRead read) throws IOException {
    var options = XlsxOptions.of(read.options(), PASSED_ON);
    // Wildcards find Excel's lock file beside an open workbook, and macOS's file of attributes.
    List<InputFile> workbooks =
        read.files().stream()
            .filter(file -> !file.name().matches("(?s).*[/\\\\](~\\$|\\._)[^/\\\\]*"))
            .toList();
    FileRead ofSheets = read.with(workbooks.isEmpty() ? read.files() : workbooks, options.asCsv());
    return new CsvTable(ofSheets).plan((file, threads) -> XlsxTable.scan(file, options, ofSheets));
  }
}
