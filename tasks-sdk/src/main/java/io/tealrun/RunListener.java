package io.tealrun;

import java.util.List;

/**
 * Hears how a run progresses. Calls may come from any thread. An exception is logged and ignored.
 */
public interface RunListener {
  /** Every task has been resolved, and the first is about to start. */
  default void runStarted(List<Task> tasks) {}

  default void taskStarted(Task task) {}

  /** A line from a task, such as a Java task's log. */
  default void message(Task task, String text) {}

  /** A query in a script gave rows, drawn here as a table. By default, each line is a message. */
  default void queried(Task task, String table) {
    table.lines().forEach(line -> message(task, line));
  }

  /** Files are moving to or from remote storage, for a task or a query. */
  default void transferred(Transfer transfer) {}

  /**
   * A statement of a task or a query has run for over a second. It is told of a few times a second.
   */
  default void progressed(StatementProgress statement) {}

  /** Something went wrong that does not change the run's result, such as a notice. */
  default void warning(String text) {}

  /** Called for every task, also for those that did not run. */
  default void taskFinished(TaskResult result) {}
}
