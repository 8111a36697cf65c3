package io.tealrun.cli;

import static io.tealrun.internal.util.Counts.count;
import static java.util.stream.Collectors.joining;

import io.tealrun.ChangedRows;
import io.tealrun.RunResult;
import io.tealrun.StatementProgress;
import io.tealrun.TableDifference;
import io.tealrun.TaskResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** How values and results read as text, the same in every locale. */
final class Text {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\n\t]]");

  private Text() {}

  /** Drops control characters, with which data quoted in a message could drive the terminal. */
  static String printable(String text) {
    return CONTROL.matcher(text).replaceAll("");
  }

  static String warning(String text) {
    return "warning: " + printable(text);
  }

  static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }

  /** Such as {@code 42%}; empty if there is no estimate. */
  static String percent(StatementProgress statement) {
    return statement.fraction().isPresent()
        ? (int) (100 * statement.fraction().getAsDouble()) + "%"
        : "";
  }

  /** A constant in words, such as {@code not run}. */
  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** What a task did, such as {@code 12 rows to dbo.sales, version 3 (0.2 s)}. */
  static String outcome(TaskResult task, boolean staged) {
    return task.status() == TaskResult.Status.NOT_RUN
        ? label(task.status())
        : (staged ? stagedEffect(task) : effect(task)) + " (" + seconds(task.time()) + ")";
  }

  /** A staged write has no version yet, and may never get one. */
  private static String stagedEffect(TaskResult task) {
    if (task.status() != TaskResult.Status.SUCCEEDED
        || (task.version().isEmpty() && task.bytesWritten() == 0)) {
      return effect(task);
    }
    return "staged %s for %s"
            .formatted(
                task.changedRows().map(Text::changes).orElse(count(task.rowsWritten(), "row")),
                task.table().orElse("export"))
        + task.reason().map(reason -> "; " + printable(reason)).orElse("");
  }

  private static String effect(TaskResult task) {
    boolean succeeded = task.status() == TaskResult.Status.SUCCEEDED;
    String rows = count(task.rowsWritten(), "row");
    if (succeeded && task.table().isPresent() && task.version().isPresent()) {
      return "%s %s, version %s"
              .formatted(
                  task.changedRows().map(changed -> changes(changed) + " in").orElse(rows + " to"),
                  task.table().get(),
                  task.version().getAsLong())
          + task.reason().map(reason -> "; " + printable(reason)).orElse("");
    } else if (succeeded && task.bytesWritten() > 0) {
      return rows + " exported";
    }
    return label(task.status()) + task.reason().map(reason -> ": " + printable(reason)).orElse("");
  }

  private static String changes(ChangedRows rows) {
    return String.format(
        Locale.ROOT,
        "%s inserted, %,d updated and %,d deleted",
        count(rows.inserted(), "row"),
        rows.updated(),
        rows.deleted());
  }

  /** How a run ended, such as {@code Done in 1.2 s (run 5f0c…): 3 succeeded, 1 skipped.} */
  static String summary(RunResult run) {
    Map<TaskResult.Status, Integer> counts = new TreeMap<>();
    run.tasks().forEach(task -> counts.merge(task.status(), 1, Integer::sum));
    var summary =
        new StringJoiner(
            ", ",
            (run.succeeded() ? "Done in " : "Failed after ")
                + seconds(run.time())
                + " (run "
                + run.runId()
                + "): ",
            ".");
    counts.forEach((status, count) -> summary.add(count + " " + label(status)));
    if (run.publishing() == RunResult.Publishing.EACH_TASK) {
      return summary.toString();
    }
    return run.differences().stream().map(Text::difference).collect(joining())
        + summary
        + "\n"
        + run.publishing().description();
  }

  private static String difference(TableDifference difference) {
    List<String> facts = new ArrayList<>();
    if (difference.kind() != TableDifference.Kind.TABLE) {
      facts.add(label(difference.kind()));
    }
    difference
        .rows()
        .ifPresent(
            rows ->
                facts.add(
                    String.format(
                        Locale.ROOT,
                        "%s added, %,d removed, %,d changed",
                        count(rows.inserted(), "row"),
                        rows.deleted(),
                        rows.updated())));
    difference.problem().ifPresent(error -> facts.add("not compared: " + error.getMessage()));
    var text = new StringBuilder(difference.name() + ": " + String.join(", ", facts) + "\n");
    difference.schemaChanges().forEach(change -> text.append(change.indent(2)));
    difference.examples().ifPresent(rows -> text.append(rows.indent(2)));
    return printable(text + "\n");
  }
}
