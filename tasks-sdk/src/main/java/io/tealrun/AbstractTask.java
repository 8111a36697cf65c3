package io.tealrun;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the built-in tasks have in common: a name, parameters and a time limit.
 *
 * @param <T> the kind of task
 */
public abstract class AbstractTask<T extends Task> extends ImmutableValue<T> implements Task {
  private static final Pattern VALID_NAME =
      Pattern.compile("(?!__)[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ .-]*");

  private static final Attribute<String> NAME = new Attribute<>("name");
  private static final Attribute<Map<String, @Nullable Object>> PARAMS =
      new Attribute<>("params", Map.of());
  private static final Attribute<Duration> TIMEOUT = new Attribute<>("timeout");

  AbstractTask(
      Map<Attribute<?>, Object> values, Function<Map<Attribute<?>, Object>, T> constructor) {
    super(values, constructor);
  }

  T named(String name) {
    return named(name, List.of(name));
  }

  /** The file may be in a subfolder of the task folder. */
  T namedAfterFile(String path) {
    return named(path, List.of(path.split("/", -1)));
  }

  private T named(String name, List<String> parts) {
    if (!parts.stream().allMatch(VALID_NAME.asMatchPredicate()) || name.contains("..")) {
      throw new InvalidPipelineException(
          "'%s' is not a task name. Use letters, digits, '_' and '-', as in sales, sales__initial or, for a file in a subfolder, staging/sales."
              .formatted(name));
    }
    return with(NAME, name);
  }

  /** The name without its folders, up to its first {@code __}. */
  String tableByName() {
    return name().substring(name().lastIndexOf('/') + 1).split("__", 2)[0];
  }

  @Override
  public String name() {
    return get(NAME);
  }

  @Override
  public Map<String, @Nullable Object> params() {
    return get(PARAMS);
  }

  /** Gives {@code $name} a value for this task. */
  public T param(String name, @Nullable Object value) {
    return withEntry(PARAMS, name, value);
  }

  @Override
  public T withParams(Map<String, @Nullable Object> params) {
    return with(PARAMS, Collections.unmodifiableMap(new LinkedHashMap<>(params)));
  }

  @Override
  public Optional<Duration> timeout() {
    return stated(TIMEOUT);
  }

  @Override
  public T timeout(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new InvalidPipelineException(
          "A time-out must be longer than zero, but is " + limit + ".");
    }
    return with(TIMEOUT, limit);
  }
}
