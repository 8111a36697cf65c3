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

  /** Whether others can see what the run wrote. */
  default Publishing publishing() {
    return Publishing.EACH_TASK;
  }

  /** What a dry run would change, as far as it got, in order of names. Empty for any other run. */
  default List<TableDifference> differences() {
    return List.of();
  }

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

  /** What became of a run's writes. */
  enum Publishing {
    /** Each task published its own as it ended. */
    EACH_TASK("Each task published its own writes."),
    PUBLISHED("All of the run's writes were published."),
    /** Publishing at the end began, and failed. */
    PARTLY_PUBLISHED(
        "Publishing stopped part of the way. Complete it with --resume, or take it back with undo."),
    NOT_PUBLISHED("Nothing was published."),
    DRY_RUN("This was a dry run. Nothing was published.");

    private final String description;

    Publishing(String description) {
      this.description = description;
    }

    /** The same in words, for people. */
    public String description() {
      return description;
    }
  }
}
