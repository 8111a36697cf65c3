package io.tealrun.internal.plan;

import io.tealrun.InvalidPipelineException;
import io.tealrun.internal.sql.Suggestions;
import io.tealrun.internal.storage.Secrets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A value in a YAML file. Reading it as what it is not gives an error with its file and line. */
public final class YamlValue {
  private static final Pattern FROM_ENVIRONMENT = Pattern.compile("(\\$?)\\$\\{env:(\\w+)}");

  private final YamlSource source;
  private final String label;
  private final Node node;

  YamlValue(YamlSource source, String label, Node node) {
    this.source = source;
    this.label = label;
    this.node = node;
  }

  public YamlMap map() {
    var map = new YamlMap(this);
    if (node instanceof MappingNode mapping) {
      for (var entry : mapping.getValue()) {
        YamlValue key = source.value("A key", entry.getKeyNode());
        map.add(key, source.value("'" + key.text() + "'", entry.getValueNode()));
      }
    } else if (!isLeftBlank()) {
      throw mustBe("a set of 'key: value' pairs");
    }
    return map;
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  List<YamlValue> list() {
    if (!(node instanceof SequenceNode sequence)) {
      throw mustBe("a list, as in [a, b]");
    }
    String itemLabel = "Each item of " + label;
    return sequence.getValue().stream().map(item -> source.value(itemLabel, item)).toList();
  }

  /** The text as written, whatever it looks like. */
  String text() {
    String text = scalar();
    if (text.isBlank()) {
      throw error(label + " has no value.");
    }
    return text;
  }

  boolean matches(Pattern pattern) {
    return pattern.matcher(text()).matches();
  }

  Path path(Path folder) {
    try {
      return folder.resolve(text().replace('\\', '/')).normalize();
    } catch (InvalidPathException e) {
      throw mustBe("a path (" + e.getReason() + ")");
    }
  }

  boolean bool() {
    if (typed() instanceof Boolean flag) {
      return flag;
    }
    throw mustBe("true or false");
  }

  int positiveInt() {
    if (typed() instanceof Integer number && number > 0) {
      return number;
    }
    throw mustBe("a whole number, at least 1");
  }

  Duration duration() {
    String text = text().replace(" ", "");
    if (!text.matches("(?i)(?=.*[1-9])(\\d{1,9}h)?(\\d{1,9}m)?(\\d{1,9}s)?")) {
      throw mustBe("a time above zero with its unit, as in 90s, 10m or 2h");
    }
    return Duration.parse("PT" + text);
  }

  /** The choice that the text names, in any letter case. */
  <T> T choice(Map<String, T> choices) {
    T chosen = choices.get(text().toLowerCase(Locale.ROOT));
    if (chosen == null) {
      throw error(
          label
              + " is '"
              + text()
              + "', and must be one of "
              + String.join(", ", choices.keySet())
              + "."
              + Suggestions.didYouMean(text(), choices.keySet()));
    }
    return chosen;
  }

  /** A parameter or argument: a single value or a list of them, typed by {@link PlainScalars}. */
  @Nullable Object typed() {
    if (!(node instanceof SequenceNode)) {
      return typedScalar();
    }
    List<@Nullable Object> items = new ArrayList<>();
    list().forEach(item -> items.add(item.typedScalar()));
    return Collections.unmodifiableList(items);
  }

  InvalidPipelineException mustBe(String expected) {
    return error(label + " must be " + expected + ".");
  }

  InvalidPipelineException error(String message) {
    return source.error(node.getStartMark(), message);
  }

  private @Nullable Object typedScalar() {
    String text = scalar();
    if (!node.getTag().equals(YamlSource.PLAIN)) {
      return text;
    }
    if (text.isEmpty()) {
      throw error(label + " has no value. For NULL write null, and for empty text ''.");
    }
    try {
      return PlainScalars.typed(text);
    } catch (DateTimeParseException e) {
      throw error(text + " is not a date in the calendar. Put it in quotes if it is text.");
    }
  }

  private String scalar() {
    if (!(node instanceof ScalarNode scalar)) {
      throw mustBe("a single value");
    }
    if (!node.getTag().equals(YamlSource.PLAIN) && !node.getTag().equals(Tag.STR)) {
      throw error("YAML tags are not supported. Put text that starts with '!' in quotes.");
    }
    return FROM_ENVIRONMENT
        .matcher(scalar.getValue())
        .replaceAll(
            reference ->
                Matcher.quoteReplacement(
                    reference.group(1).isEmpty()
                        ? Secrets.fromEnvironment(reference.group(2))
                            .orElseThrow(
                                () ->
                                    error(
                                        "The environment variable "
                                            + reference.group(2)
                                            + " is not set."))
                        : reference.group().substring(1)));
  }

  private boolean isLeftBlank() {
    return node instanceof ScalarNode scalar && scalar.getValue().isEmpty();
  }
}
