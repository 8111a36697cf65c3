package io.tealrun.internal.config;

import io.tealrun.ExportFormat;
import io.tealrun.ExportTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads an {@code export} task. */
final class ExportReader {
  static final List<String> KEYS =
      List.of(
          "destination",
          "query",
          "format",
          "partition_by",
          "checks",
          "verbatim",
          "params",
          "timeout");

  private static final Map<String, ExportFormat> FORMATS =
      new TreeMap<>(
          Map.of(
              "parquet",
              ExportFormat.PARQUET,
              "csv",
              ExportFormat.CSV,
              "json",
              ExportFormat.JSON,
              "jsonl",
              ExportFormat.JSONL));

  private ExportReader() {}

  static ExportTask read(
      YamlMap task, String name, Map<String, @Nullable Object> params, Optional<Duration> timeout) {
    return new ExportTask(
        name,
        task.require("destination", "Name a file or folder, as in Files/out/sales.csv.").template(),
        task.get("query").map(YamlValue::template),
        task.get("format").map(format -> format.choice(FORMATS)),
        task.get("partition_by").map(WriteOptionsReader::columns).map(List::of).orElse(List.of()),
        task.get("checks").map(ChecksReader::read).orElse(List.of()),
        task.flag("verbatim"),
        params,
        timeout);
  }
}
