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
      check.forEach(
          (kind, value) -> {
            switch (kind) {
              case "not_null" -> checks.add(Check.notNull(WriteOptionsReader.columns(value)));
              case "unique" -> checks.add(Check.unique(WriteOptionsReader.columns(value)));
              case "min_rows" -> checks.add(Check.minRows(value.positiveInt()));
              case "sql" -> checks.add(Check.sql(value.template()));
              default ->
                  value
                      .map()
                      .forEach(
                          (column, values) ->
                              checks.add(
                                  new Check.AcceptedValues(
                                      column,
                                      values.list().stream()
                                          .map(YamlValue::argument)
                                          .filter(Objects::nonNull)
                                          .toList())));
            }
          });
    }
    return checks;
  }
}
