package io.tealrun.internal.config;

import io.tealrun.PipelineTask;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One item of a pipeline file's tasks. Its {@code params}, {@code timeout} and {@code for_each} are
 * read for every kind alike.
 *
 * @param kind the key that starts it
 * @param owner the file that lists it
 */
public record TaskEntry(String kind, YamlMap yaml, PipelineTask.Parent owner) {

  static final List<String> COMMON_KEYS = List.of("params", "timeout", ForEachReader.KEY);

  /** The value of its first key, as the task's name. */
  public String name() {
    YamlValue name = yaml.get(kind).orElseThrow();
    if (name.text().endsWith("." + kind)) {
      throw name.mustBe("the task's name, without ." + kind);
    }
    return name.text();
  }

  /** The value of its first key. */
  public String text() {
    return yaml.get(kind).orElseThrow().text();
  }

  /** The value of its first key, as a file. */
  public Path file() {
    return yaml.get(kind).orElseThrow().codePath();
  }

  /** Refuses any key but the first, the common ones and these. */
  public void allowOnly(List<String> options, UnaryOperator<String> problem) {
    yaml.allowOnly(
        Stream.of(List.of(kind), options, COMMON_KEYS).flatMap(List::stream).toList(), problem);
  }
}
