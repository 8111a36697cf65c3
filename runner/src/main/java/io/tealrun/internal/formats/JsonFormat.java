package io.tealrun.internal.formats;

import java.io.IOException;
import java.util.List;

/** JSON, as an array of records or as a sequence of them, such as JSON Lines. */
final class JsonFormat implements FileFormat {
  @Override
  public String reader() {
    return "read_json";
  }

  @Override
  public List<String> plannedOptions() {
    return List.of("columns", "format", "geojson", "records");
  }

  @Override
  public boolean passesOn(String option) {
    return !JsonOptions.CONSUMED.contains(option);
  }

  @Override
  public List<String> extensions() {
    return List.of("json", "jsonl", "ndjson");
  }

  @Override
  public ReadPlan plan(FileRead read) throws IOException {
    return new JsonTable(read).plan();
  }
}
