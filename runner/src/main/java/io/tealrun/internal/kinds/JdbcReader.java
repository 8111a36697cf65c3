package io.tealrun.internal.kinds;

import io.tealrun.JdbcSource;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.config.YamlValue;
import java.util.List;

/** Reads the keys of a {@code jdbc} task. */
final class JdbcReader {
  static final List<String> KEYS =
      List.of("url", "user", "password", "driver_properties", "query", "params_from");

  private JdbcReader() {}

  static JdbcSource read(YamlMap task) {
    JdbcSource source =
        JdbcSource.of(
            task.require("url", "Give one such as jdbc:postgresql://host/name.").freeText(),
            task.require("query", "Give the SQL to run on the database.").template());
    source =
        task.addEntries("driver_properties", YamlValue::freeText, source, JdbcSource::property);
    source = task.get("user").map(YamlValue::freeText).map(source::user).orElse(source);
    source = task.get("password").map(YamlValue::freeText).map(source::password).orElse(source);
    return task.addEntries("params_from", YamlValue::template, source, JdbcSource::paramFrom);
  }
}
