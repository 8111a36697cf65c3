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
    source = task.set(source, "user", YamlValue::freeText, JdbcSource::user);
    source = task.set(source, "password", YamlValue::freeText, JdbcSource::password);
    return task.addEntries("params_from", YamlValue::template, source, JdbcSource::paramFrom);
  }
}
