package io.tealrun;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Java code for SQL to call, through {@link LakehouseAccess#function}. Several threads call it at
 * once, and perhaps more than once for a row. A row with a NULL argument gives NULL without a call.
 *
 * <p>Its arguments and result may be {@code String}, {@code Boolean}, {@code Integer}, {@code
 * Long}, {@code Float}, {@code Double}, {@code LocalDate}, {@code LocalDateTime} or {@code
 * Instant}. An argument may also be a {@code BigDecimal}.
 */
public final class SqlFunction {
  /** Computes the results of up to 2,048 rows. */
  @FunctionalInterface
  public interface Batch<R> {
    /** Gives a result for each row, in order, from a list of values for each argument. */
    List<? extends @Nullable R> apply(List<List<Object>> arguments);
  }

  private final List<Class<?>> argumentTypes;
  private final Class<?> resultType;
  private final Batch<?> code;

  private SqlFunction(List<Class<?>> argumentTypes, Class<?> resultType, Batch<?> code) {
    this.argumentTypes = List.copyOf(argumentTypes);
    this.resultType = resultType;
    this.code = code;
  }

  /** A function of one argument, called for each row. */
  public static <A, R> SqlFunction of(
      Class<A> argument, Class<R> result, Function<A, @Nullable R> code) {
    return ofBatch(argument, result, values -> values.stream().map(code).toList());
  }

  /** A function of two arguments, called for each row. */
  public static <A, B, R> SqlFunction of(
      Class<A> first, Class<B> second, Class<R> result, BiFunction<A, B, @Nullable R> code) {
    return ofBatch(
        List.of(first, second),
        result,
        arguments -> {
          List<A> firsts = typed(arguments.get(0));
          List<B> seconds = typed(arguments.get(1));
          return IntStream.range(0, firsts.size())
              .mapToObj(row -> code.apply(firsts.get(row), seconds.get(row)))
              .toList();
        });
  }

  /** A function of one argument, called with many rows at once, as a model is best scored. */
  public static <A, R> SqlFunction ofBatch(
      Class<A> argument, Class<R> result, Function<List<A>, List<? extends @Nullable R>> code) {
    return ofBatch(List.of(argument), result, arguments -> code.apply(typed(arguments.get(0))));
  }

  /** A function of one or more arguments, called with many rows at once. */
  public static <R> SqlFunction ofBatch(List<Class<?>> arguments, Class<R> result, Batch<R> code) {
    return new SqlFunction(arguments, result, code);
  }

  @SuppressWarnings("unchecked") // The runner passes values of the declared types.
  private static <T> List<T> typed(List<Object> values) {
    return (List<T>) values;
  }

  public List<Class<?>> argumentTypes() {
    return argumentTypes;
  }

  public Class<?> resultType() {
    return resultType;
  }

  public Batch<?> code() {
    return code;
  }
}
