package io.tealrun;

import io.tealrun.spi.ParameterMap;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The checks and copies that task values share. */
final class TaskValues {
  private static final Pattern NAME =
      Pattern.compile("(?!__)[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ .-]*");

  private TaskValues() {}

  static void checkName(String name) {
    if (!NAME.matcher(name).matches() || name.contains("..")) {
      throw new TealrunException(
          "'"
              + name
              + "' is not a task name. Use letters, digits, '_' and '-', with no folder, as in sales or sales__initial.");
    }
  }

  static void checkInputs(Set<String> localNames) {
    Set<String> seen = new HashSet<>();
    for (String name : localNames) {
      if (name.isBlank() || name.contains(".") || !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw new TealrunException(
            "'"
                + name
                + "' cannot name an input. Each needs a name without a dot that differs from the others by more than case.");
      }
    }
  }

  static void checkTimeout(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new TealrunException("A time-out must be longer than zero, but is " + limit + ".");
    }
  }

  static String tableOf(String name) {
    int variant = name.indexOf("__");
    return variant < 0 ? name : name.substring(0, variant);
  }

  /** Unlike {@code Map.copyOf}, keeps order and NULL values. */
  static Map<String, @Nullable Object> copyOf(Map<String, ? extends @Nullable Object> params) {
    return params instanceof ParameterMap immutable
        ? immutable
        : Collections.unmodifiableMap(new LinkedHashMap<>(params));
  }

  static Map<String, @Nullable Object> with(
      Map<String, @Nullable Object> params, String name, @Nullable Object value) {
    if (params instanceof ParameterMap fromFile) {
      return fromFile.with(name, value);
    }
    Map<String, @Nullable Object> changed = new LinkedHashMap<>(params);
    changed.put(name, value);
    return changed;
  }
}
