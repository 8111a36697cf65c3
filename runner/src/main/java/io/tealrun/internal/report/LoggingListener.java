package io.tealrun.internal.report;

import static io.tealrun.internal.util.Counts.count;

import io.tealrun.RunListener;
import io.tealrun.RunResult;
import io.tealrun.StatementProgress;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.Transfer;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs a run's tasks through SLF4J, and passes every event on. Like a notice, it quotes no rows.
 */
public record LoggingListener(RunListener next) implements RunListener {
  private static final Logger LOG = LoggerFactory.getLogger("io.tealrun.tasks");

  @Override
  public void runStarted(List<Task> tasks) {
    next.runStarted(tasks);
  }

  @Override
  public void taskStarted(Task task) {
    LOG.info("{}: started", task.name());
    next.taskStarted(task);
  }

  @Override
  public void message(Task task, String text) {
    text.lines().forEach(line -> LOG.info("{}: {}", task.name(), line));
    next.message(task, text);
  }

  @Override
  public void queried(Task task, String table) {
    next.queried(task, table);
  }

  @Override
  public void transferred(Transfer transfer) {
    next.transferred(transfer);
  }

  @Override
  public void progressed(StatementProgress statement) {
    next.progressed(statement);
  }

  @Override
  public void warning(String text) {
    LOG.warn("{}", text);
    next.warning(text);
  }

  @Override
  public void taskFinished(TaskResult result) {
    if (result.error().isPresent()) {
      logFailure(result, LOG);
    } else if (LOG.isInfoEnabled()) {
      LOG.info("{}: {}", result.name(), outcome(result));
    }
    next.taskFinished(result);
  }

  /**
   * Logs what became of a run's draft, of which no listener hears. {@code staged} are the results
   * that its tasks ended with.
   */
  public static void logPublication(List<? extends TaskResult> staged, RunResult run) {
    logPublication(staged, run, LOG);
  }

  static void logPublication(List<? extends TaskResult> staged, RunResult run, Logger log) {
    for (int position = 0; position < staged.size(); position++) {
      if (staged.get(position).error().isEmpty()) {
        logFailure(run.tasks().get(position), log);
      }
    }
    log.info("{}", run.publishing().description());
  }

  private static void logFailure(TaskResult result, Logger log) {
    result
        .error()
        .ifPresent(error -> log.error("{}: failed: {}", result.name(), Notices.text(error)));
  }

  private static String outcome(TaskResult result) {
    var text = new StringBuilder(Words.styleClass(result.status()).replace('_', ' '));
    if (result.status() != TaskResult.Status.NOT_RUN) {
      text.append(" in ").append(Words.time(result.time()));
    }
    if (result.status() == TaskResult.Status.SUCCEEDED && result.version().isPresent()) {
      text.append(
          ", %s to %s, version %s"
              .formatted(
                  count(result.rowsWritten(), "row"),
                  result.table().orElseThrow(),
                  result.version().getAsLong()));
    }
    result.reason().ifPresent(reason -> text.append(": ").append(reason));
    return text.toString();
  }
}
