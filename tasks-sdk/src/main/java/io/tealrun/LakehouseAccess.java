package io.tealrun;

import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL, temporary tables and files that both a connection and a Java task offer. */
public interface LakehouseAccess {
  /**
   * Runs SQL, with each {@code ?} standing for the next argument or, if the only argument is a map,
   * each {@code $name} for its value. A final query runs when its result is used; every other
   * statement runs now.
   */
  Result sql(String sql, @Nullable Object... args);

  /**
   * Copies records or maps now, into a temporary table that SQL and tasks can name until the
   * connection is closed. It replaces an earlier one.
   */
  void register(String name, Iterable<?> rows);

  /**
   * As {@link #register(String, Iterable)}, with the columns of {@code type} even if there is no
   * row.
   */
  <T extends Record> void register(String name, Class<T> type, Iterable<? extends T> rows);

  /** As {@link #register(String, Iterable)}, and closes the stream. */
  @SuppressWarnings("StreamToIterable") // The rows are read exactly once.
  default void register(String name, Stream<?> rows) {
    try (rows) {
      Iterable<Object> once = rows.map(Object.class::cast)::iterator;
      register(name, once);
    }
  }

  /**
   * Lets SQL and tasks call Java code by this name until the connection is closed. It replaces an
   * earlier function or macro.
   */
  void function(String name, SqlFunction function);

  /** As {@link #function(String, SqlFunction)}, for a function of one argument. */
  default <A, R> void function(
      String name, Class<A> argument, Class<R> result, Function<A, @Nullable R> code) {
    function(name, SqlFunction.of(argument, result, code));
  }

  /** The lakehouse's {@code Files} folder. */
  LakehouseFiles files();
}
