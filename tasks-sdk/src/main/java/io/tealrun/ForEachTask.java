package io.tealrun;

import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs once for each value of a parameter, or for each combination of the values of
 * several. Made by {@link Task#forEach}.
 */
public final class ForEachTask implements Task {
  /** The most iterations that one task may have. */
  public static final int MAX_ITERATIONS = 10_000;

  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

  /** One run of the task, with these values for the loop's parameters. */
  public record Iteration(Map<String, @Nullable Object> values, Task task) {
    public Iteration {
      values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }
  }

  private final List<Iteration> iterations;
  private final Set<String> filledIn;

  private ForEachTask(List<Iteration> iterations, Set<String> filledIn) {
    this.iterations = List.copyOf(iterations);
    this.filledIn = Set.copyOf(filledIn);
  }

  static ForEachTask once(Task task) {
    return new ForEachTask(List.of(new Iteration(Map.of(), task)), Set.of());
  }

  /** Adds a parameter, whose values all run for each value of the earlier ones. */
  @Override
  public ForEachTask forEach(String name, Iterable<?> values) {
    if (!NAME.matcher(name).matches()) {
      throw new InvalidPipelineException(
          "'" + name + "' is not a name for for_each. Use letters, digits and '_', without '$'.");
    } else if (names().contains(name)) {
      throw new InvalidPipelineException("for_each has " + name + " twice. Remove one.");
    }
    List<@Nullable Object> listed = new ArrayList<>();
    for (Object value : values) {
      listed.add(value);
      if (listed.size() * iterations.size() > MAX_ITERATIONS) {
        throw new InvalidPipelineException(
            "With %s, for_each is over the limit of %s iterations of one task. Run it in parts."
                .formatted(name, MAX_ITERATIONS));
      }
    }
    if (listed.isEmpty()) {
      throw new InvalidPipelineException(
          "for_each has no value for "
              + name
              + ", so the task would not run. Give it one, or remove the task.");
    }
    List<Iteration> product = new ArrayList<>();
    for (Iteration outer : iterations) {
      for (Object value : listed) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>(outer.values());
        all.put(name, value);
        product.add(new Iteration(all, outer.task()));
      }
    }
    return new ForEachTask(product, filledIn);
  }

  /** The whole numbers or dates from one to another, both included. */
  public static List<Object> range(Object first, Object last) {
    if (first instanceof LocalDate from && last instanceof LocalDate to) {
      return range(from.toEpochDay(), to.toEpochDay(), LocalDate::ofEpochDay);
    } else if ((first instanceof Integer || first instanceof Long)
        && (last instanceof Integer || last instanceof Long)) {
      return range(
          ((Number) first).longValue(), ((Number) last).longValue(), ForEachTask::narrowest);
    }
    throw new InvalidPipelineException(
        "A range needs two dates or two whole numbers, as in 2024-03-01..2024-03-30 or 1..12.");
  }

  private static List<Object> range(long first, long last, LongFunction<Object> value) {
    if (last < first) {
      throw new InvalidPipelineException(
          "The range %s..%s ends before it starts. Put the lower bound first."
              .formatted(value.apply(first), value.apply(last)));
    } else if (Long.compareUnsigned(last - first, MAX_ITERATIONS) >= 0) {
      throw new InvalidPipelineException(
          "The range %s..%s is over the limit of %s iterations of one task. Run it in parts."
              .formatted(value.apply(first), value.apply(last), MAX_ITERATIONS));
    }
    return LongStream.rangeClosed(first, last).mapToObj(value).toList();
  }

  private static Object narrowest(long number) {
    if (number == (int) number) {
      return (int) number;
    }
    return number;
  }

  /**
   * Gives each iteration a task of its own, as {@link PipelineFile#load} does when it fills in a
   * file's values.
   *
   * @param task makes the task for an iteration's values
   * @param used the parameters that making them has used, which is asked afterwards
   */
  public ForEachTask filledIn(
      Function<Map<String, @Nullable Object>, Task> task, Supplier<Set<String>> used) {
    List<Iteration> made =
        iterations.stream()
            .map(each -> new Iteration(each.values(), task.apply(each.values())))
            .toList();
    return new ForEachTask(made, used.get());
  }

  /** The parameters whose values are in the iterations' tasks already. */
  public Set<String> filledIn() {
    return filledIn;
  }

  /** In the order in which they run. */
  public List<Iteration> iterations() {
    return iterations;
  }

  /** The loop's parameters. */
  public Set<String> names() {
    return iterations.get(0).values().keySet();
  }

  private Task first() {
    return iterations.get(0).task();
  }

  @Override
  public String name() {
    return first().name();
  }

  @Override
  public Map<String, @Nullable Object> params() {
    return first().params();
  }

  @Override
  public ForEachTask withParams(Map<String, @Nullable Object> params) {
    return changing(task -> task.withParams(params));
  }

  @Override
  public Optional<Duration> timeout() {
    return first().timeout();
  }

  /** The limit is for each iteration. */
  @Override
  public ForEachTask timeout(Duration limit) {
    return changing(task -> task.timeout(limit));
  }

  private ForEachTask changing(UnaryOperator<Task> change) {
    return new ForEachTask(
        iterations.stream()
            .map(each -> new Iteration(each.values(), change.apply(each.task())))
            .toList(),
        filledIn);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ForEachTask that && iterations.equals(that.iterations);
  }

  @Override
  public int hashCode() {
    return iterations.hashCode();
  }

  /** Without the values, which may be secrets. */
  @Override
  public String toString() {
    return name() + " for each " + String.join(" and ", names());
  }
}
