package io.tealrun.internal.config;

import io.tealrun.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads a task's {@code checks}. */
public final class ChecksReader {
  private static final List<String> KINDS =
      List.of("not_null", "unique", "accepted_values", "min_rows", "sql");

  private ChecksReader() {}

  public static List<Check> read(YamlValue list) {
    List<Check> checks = new ArrayList<>();
    for (YamlValue item : list.list()) {
      YamlMap check = item.map();
      check.allowOnly(KINDS);
      check.forEach((kind, value) -> add(kind, value, checks));
    }
    return checks;
  }

  private static void add(String kind, YamlValue value, List<Check> checks) {
    switch (kind) {
      case "not_null" -> checks.add(Check.notNull(WriteOptionsReader.columns(value)));
      case "unique" -> checks.add(Check.unique(WriteOptionsReader.columns(value)));
      case "min_rows" -> checks.add(Check.minRows(value.positiveInt()));
      case "sql" -> checks.add(Check.sql(value.template()));
      default -> value.map().forEach((column, list) -> checks.add(accepted(column, list)));
    }
  }

  private static Check accepted(String column, YamlValue list) {
    return Check.acceptedValues(
        column, list.list().stream().map(YamlValue::argument).filter(Objects::nonNull).toArray());
  }
}
