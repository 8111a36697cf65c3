package io.tealrun;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a Java task is given. Its threads may share it while the task runs. */
public interface TaskContext extends LakehouseAccess {
  /** The task's arguments, in order. */
  List<@Nullable Object> args();

  /** The built-in parameters, overridden by the pipeline's, overridden by the task's. */
  Map<String, @Nullable Object> params();

  /** Resolves a local path from the pipeline file's folder, as paths in its SQL are. */
  Path path(String path);

  /** Reports progress to the run's listener. */
  void log(String message);

  /**
   * Whether this is a dry run. Its writes to tables are then discarded, and {@link #files} refuses
   * writes. Any other side effect is the task's own to leave out.
   */
  default boolean isDryRun() {
    return false;
  }
}
