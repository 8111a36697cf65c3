package io.tealrun.internal.kinds;

import io.tealrun.JdbcSource;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.config.YamlValue;
import java.util.List;
import java.util.Map;

/** Reads the keys of a {@code jdbc} task. */
final class JdbcReader {
  static final List<String> KEYS =
      List.of("url", "user", "password", "driver_properties", "query", "params_from");

  private JdbcReader() {}

  static JdbcSource read(YamlMap task) {
    Map<String, String> properties = task.texts("driver_properties", YamlValue::freeText);
    for (String key : List.of("user", "password")) {
      task.get(key).ifPresent(value -> properties.put(key, value.freeText()));
    }
    return new JdbcSource(
        task.require("url", "Give one such as jdbc:postgresql://host/name.").freeText(),
        task.require("query", "Give the SQL to run on the database.").template(),
        properties,
        task.texts("params_from", YamlValue::template));
  }
}
