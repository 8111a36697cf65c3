package io.tealrun;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a Java task is given. Its threads may share it while the task runs. */
public interface TaskContext {
  /** The task's arguments, in order. */
  List<@Nullable Object> args();

  /** The built-in parameters, overridden by the pipeline's, overridden by the task's. */
  Map<String, @Nullable Object> params();

  /** The lakehouse's {@code Files} folder. */
  LakehouseFiles files();

  /** Runs SQL on the lakehouse, with each {@code ?} standing for the next argument. */
  Result sql(String sql, @Nullable Object... args);

  /**
   * Copies records or maps now, into a temporary table that SQL and later tasks can name. It
   * replaces an earlier one.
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

  /** Resolves a local path from the pipeline file's folder, as paths in its SQL are. */
  Path path(String path);

  /** Reports progress to the run's listener. */
  void log(String message);
}
