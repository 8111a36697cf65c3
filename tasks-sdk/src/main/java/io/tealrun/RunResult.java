package io.tealrun;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** How a run ended, with one entry for each task in pipeline order. */
public interface RunResult {
  String runId();

  List<TaskResult> tasks();

  Duration time();

  Plan plan();

  default boolean succeeded() {
    return failure().isEmpty();
  }

  /** The result as one JSON object, as {@code tealrun run --json} prints it. */
  default String toJson() {
    return Runner.get().json(this);
  }

  /** The task that stopped the run. */
  default Optional<TaskResult> failure() {
    return tasks().stream().filter(task -> task.status() == TaskResult.Status.FAILED).findFirst();
  }

  /** Returns this result if the run succeeded, and otherwise throws its error. */
  default RunResult orThrow() {
    Optional<TaskResult> failed = failure();
    if (failed.isPresent()) {
      TealrunException error = failed.get().error().orElseThrow();
      throw error.withMessage(
          "Task " + failed.get().name() + " failed: " + error.getMessage(), error);
    }
    return this;
  }
}
