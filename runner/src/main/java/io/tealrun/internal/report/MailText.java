package io.tealrun.internal.report;

import static io.tealrun.internal.util.Counts.count;

import io.tealrun.Pipeline;
import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.util.Secrets;
import java.util.ArrayList;
import java.util.List;

/** A run's summary for people, as a mail has it: without secrets or the values of rows. */
record MailText(String subject, String body) {
  private static final int MAX_TASKS = 200;
  private static final int MAX_NAME_CELLS = 100;

  static MailText of(Pipeline pipeline, RunResult run) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Run %s %s %s. %s"
            .formatted(
                run.runId(),
                run.succeeded() ? "succeeded in" : "failed after",
                Words.time(run.time()),
                run.publishing().description()));
    for (TaskResult task : run.tasks()) {
      task.error().ifPresent(e -> lines.add("\n" + task.name() + " failed: " + Notices.text(e)));
    }
    lines.add("");
    run.tasks().stream().limit(MAX_TASKS).map(MailText::line).forEach(lines::add);
    if (run.tasks().size() > MAX_TASKS) {
      lines.add("… and " + count(run.tasks().size() - MAX_TASKS, "more task"));
    }
    return of(pipeline, run.succeeded() ? "succeeded" : "failed", String.join("\n", lines));
  }

  /** For a run that could not start. */
  static MailText of(Pipeline pipeline, TealrunException error) {
    return of(pipeline, "failed", "No task ran.\n\n" + Notices.text(error));
  }

  private static MailText of(Pipeline pipeline, String outcome, String body) {
    // A line break would let the name add headers of its own.
    String name =
        Secrets.mask(pipeline.name().orElse("a pipeline"))
            .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
    return new MailText(
        "tealrun: " + Words.cut(name, MAX_NAME_CELLS) + " " + outcome, Secrets.mask(body) + "\n");
  }

  private static String line(TaskResult task) {
    var line = new StringBuilder(Words.signed(task.status()) + ": " + task.name());
    if (task.status() == TaskResult.Status.SUCCEEDED) {
      task.table()
          .ifPresent(
              table -> line.append(", " + count(task.rowsWritten(), "row") + " to " + table));
    }
    if (task.status() != TaskResult.Status.NOT_RUN) {
      line.append(", ").append(Words.time(task.time()));
    }
    task.reason().ifPresent(reason -> line.append(" (").append(reason).append(')'));
    return line.toString();
  }
}
