package io.tealrun.internal.config;

import io.tealrun.Mode;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.Writes;
import io.tealrun.internal.delta.TableProperties;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the keys shared by every kind of task that writes a table. */
final class WriteOptionsReader {
  static final List<String> KEYS =
      List.of(
          "mode",
          "timestamp_ntz",
          "partition_by",
          "sort_by",
          "merge_schema",
          "properties",
          "key",
          "insert_only",
          "where",
          "batch_id",
          "checks");

  /** Options on their own, so that they are set by the same methods as in Java. */
  private record Options(WriteOptions options) implements Writes<Options> {
    @Override
    public Options withOptions(WriteOptions changed) {
      return new Options(changed);
    }
  }

  private Options read;

  private WriteOptionsReader(Mode mode) {
    read = new Options(WriteOptions.of(mode));
  }

  static WriteOptions read(YamlMap task) {
    return new WriteOptionsReader(mode(task)).options(task);
  }

  private WriteOptions options(YamlMap task) {
    if (task.flag("timestamp_ntz")) {
      read = read.timestampNtz();
    }
    if (task.flag("merge_schema")) {
      read = read.mergeSchema();
    }
    task.get("partition_by").ifPresent(list -> read = read.partitionBy(columns(list)));
    task.get("sort_by").ifPresent(list -> read = read.sortBy(columns(list)));
    task.get("properties").ifPresent(properties -> properties.map().forEach(this::property));
    if (task.flag("insert_only")) {
      read = read.insertOnly();
    }
    task.get("key").ifPresent(list -> read = read.key(columns(list)));
    task.get("where").ifPresent(where -> read = read.where(where.template()));
    task.get("batch_id").ifPresent(id -> read = read.batchId(id.template()));
    task.get("checks")
        .ifPresent(list -> ChecksReader.read(list).forEach(check -> read = read.check(check)));
    read.options()
        .mismatch()
        .ifPresent(
            problem -> {
              throw task.get("mode").orElseThrow().error(problem);
            });
    return read.options();
  }

  private void property(String key, YamlValue value) {
    String text = value.freeText();
    try {
      TableProperties.validated(Map.of(key, text));
    } catch (TealrunException e) {
      throw value.error(String.valueOf(e.getMessage()));
    }
    read = read.property(key, text);
  }

  private static Mode mode(YamlMap task) {
    Map<String, Mode> modes = new LinkedHashMap<>();
    for (Mode mode : Mode.values()) {
      modes.put(mode.label(), mode);
    }
    return task.require("mode", "Use one of " + String.join(", ", modes.keySet()) + ".")
        .choice(modes);
  }

  static String[] columns(YamlValue list) {
    return list.list().stream().map(YamlValue::freeText).toArray(String[]::new);
  }
}
