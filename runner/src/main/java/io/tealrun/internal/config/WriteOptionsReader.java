package io.tealrun.internal.config;

import io.tealrun.Mode;
import io.tealrun.WriteOption;
import io.tealrun.WriteOptions;
import io.tealrun.internal.delta.TableProperties;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the keys shared by every kind of task that writes a table. */
public final class WriteOptionsReader {
  public static final List<String> KEYS =
      Stream.concat(Stream.of("mode"), WriteOptions.declared().stream().map(WriteOption::name))
          .toList();

  private WriteOptionsReader() {}

  public static WriteOptions read(YamlMap task) {
    WriteOptions options = WriteOptions.of(mode(task));
    for (WriteOption<?> option : WriteOptions.declared()) {
      Optional<YamlValue> value = task.get(option.name());
      if (value.isPresent()) {
        options = with(options, option, value.get());
      }
    }
    Optional<String> problem = options.mismatch();
    if (problem.isPresent()) {
      throw task.get("mode").orElseThrow().error(problem.get());
    }
    return options;
  }

  @SuppressWarnings("unchecked") // An option's kind states the type of its value.
  private static <T> WriteOptions with(
      WriteOptions options, WriteOption<T> option, YamlValue yaml) {
    Object value =
        switch (option.kind()) {
          case FLAG -> yaml.bool();
          case COLUMNS ->
              option.name().equals("sequence_by") ? oneOrMore(yaml) : List.of(columns(yaml));
          case TASKS -> oneOrMore(yaml);
          case TEMPLATE -> yaml.template();
          case PROPERTIES -> properties(yaml);
          case TEXT -> yaml.freeText();
          case COMMENTS -> comments(yaml);
          case CHECKS -> ChecksReader.read(yaml);
        };
    return yaml.locating(() -> options.with(option, (T) value));
  }

  private static List<String> oneOrMore(YamlValue yaml) {
    return yaml.isList() ? List.of(columns(yaml)) : List.of(yaml.freeText());
  }

  private static Map<String, String> comments(YamlValue yaml) {
    Map<String, String> comments = new LinkedHashMap<>();
    yaml.map().forEach((column, comment) -> comments.put(column, comment.freeText()));
    return comments;
  }

  static Map<String, String> properties(YamlValue yaml) {
    Map<String, String> properties = new LinkedHashMap<>();
    yaml.map().forEach((key, value) -> properties.put(key, property(key, value)));
    return properties;
  }

  private static String property(String key, YamlValue value) {
    String text = value.freeText();
    value.locating(() -> TableProperties.validated(Map.of(key, text)));
    return text;
  }

  private static Mode mode(YamlMap task) {
    Map<String, Mode> modes = new LinkedHashMap<>();
    for (Mode mode : Mode.values()) {
      modes.put(mode.label(), mode);
    }
    return task.require("mode", "Use one of " + String.join(", ", modes.keySet()) + ".")
        .choice(modes);
  }

  public static String[] columns(YamlValue list) {
    return list.list().stream().map(YamlValue::freeText).toArray(String[]::new);
  }
}
