package io.tealrun.internal.formats;

import java.io.IOException;
import java.util.List;

/** CSV, and other text with a delimiter between its fields. */
final class CsvFormat implements FileFormat {
  @Override
  public String reader() {
    return "read_csv";
  }

  @Override
  public List<String> plannedOptions() {
    return List.of("auto_detect", "columns", "delim", "header", "parallel");
  }

  @Override
  public boolean passesOn(String option) {
    return !CsvOptions.CONSUMED.contains(option);
  }

  @Override
  public List<String> extensions() {
    return List.of("csv", "tsv", "txt");
  }

  @Override
  public ReadPlan plan(FileRead read) throws IOException {
    return new CsvTable(read).plan();
  }
}
