package io.tealrun.internal.config;

import static java.util.Objects.requireNonNullElse;

import io.tealrun.ForEachTask;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a task's {@code for_each}, and the rest of the task once for each iteration. */
final class ForEachReader {
  static final String KEY = "for_each";

  private static final String BOUND = "(-?\\d{1,19}|\\d{4}-\\d\\d-\\d\\d)";
  private static final Pattern RANGE = Pattern.compile(BOUND + " *\\.\\. *" + BOUND);

  /** What was probably meant for a range, and must not run as one text. */
  private static final Pattern LIKE_RANGE = Pattern.compile("-?\\d[\\d :T.-]*\\.\\.[\\d :T.-]*");

  /** Stands for the task until its iterations have been read. */
  private static final Task UNREAD = Task.java(KEY);

  private ForEachReader() {}

  /**
   * @param given the parameters from outside the file, each of which replaces the values of its
   *     name
   * @param parameters those that the task's keys see, before the loop's own
   * @param task reads the task with an iteration's parameters
   */
  static ForEachTask read(
      YamlValue loop,
      Map<String, @Nullable Object> given,
      Interpolation parameters,
      Function<Interpolation, Task> task) {
    Map<String, YamlValue> names = new LinkedHashMap<>();
    if (loop.isMap()) {
      loop.map().forEach(names::put);
    }
    if (names.isEmpty()) {
      throw loop.mustBe(
          "a name with its values, as in {day: 2024-03-01..2024-03-30} or {region: [north, south]}");
    }
    Task product = UNREAD;
    for (Map.Entry<String, YamlValue> entry : names.entrySet()) {
      Task outer = product;
      String name = entry.getKey();
      YamlValue stated = entry.getValue();
      product =
          stated.locating(
              () ->
                  outer.forEach(
                      name,
                      given.containsKey(name) ? valuesOf(given.get(name)) : valuesOf(stated)));
    }
    var own = new Interpolation(parameters.params(), new HashSet<>());
    ForEachTask read =
        ((ForEachTask) product).filledIn(values -> task.apply(own.with(values)), own::used);
    parameters.used().addAll(own.used());
    return read;
  }

  private static List<?> valuesOf(YamlValue stated) {
    if (stated.isList()) {
      for (YamlValue item : stated.list()) {
        if (item.value() instanceof String text
            && RANGE.matcher(text).matches()
            && !item.isQuoted()) {
          throw item.error(
              "In a list this is one text. Write the range without brackets, or put the text in quotes.");
        }
      }
    }
    Object value = stated.value();
    if (value instanceof String text && text.contains("..")) {
      return range(text);
    } else if (value instanceof List<?> || stated.isParameter()) {
      return valuesOf(value);
    }
    throw stated.mustBe("a list or a range, as in [north, south], 1..12 or 2024-03-01..2024-03-30");
  }

  private static List<?> valuesOf(@Nullable Object value) {
    if (value instanceof String text && LIKE_RANGE.matcher(text).matches()) {
      return range(text);
    }
    return value instanceof List<?> list ? list : Collections.singletonList(value);
  }

  private static List<?> range(String text) {
    String[] bounds = text.split("\\.\\.", 2);
    return ForEachTask.range(bound(bounds[0].strip()), bound(bounds[1].strip()));
  }

  private static Object bound(String text) {
    try {
      return requireNonNullElse(PlainScalars.typed(text), text);
    } catch (DateTimeParseException e) {
      throw new TealrunException(text + " is not a date in the calendar.", e);
    }
  }
}
