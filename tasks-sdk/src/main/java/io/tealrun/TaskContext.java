package io.tealrun;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

  /** Resolves a local path from the pipeline file's folder, as paths in its SQL are. */
  Path path(String path);

  /** Reports progress to the run's listener. */
  void log(String message);
}
