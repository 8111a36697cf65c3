package io.tealrun.cli;

import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** How values and results read as text, the same in every locale. */
final class Text {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\n\t]]");

  private Text() {}

  /** A single value, with nothing rounded or left out. */
  static String of(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    return value.toString();
  }

  /** Drops control characters, with which data quoted in a message could drive the terminal. */
  static String printable(String text) {
    return CONTROL.matcher(text).replaceAll("");
  }

  static String files(int count) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "file" : "files");
  }

  static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
  }

  static String status(TaskResult.Status status) {
    return status.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** What a task did, such as {@code 12 rows to dbo.sales, version 3 (0.2 s)}. */
  static String outcome(TaskResult task) {
    if (task.status() == TaskResult.Status.NOT_RUN) {
      return status(task.status());
    }
    String what =
        status(task.status()) + task.reason().map(reason -> ": " + printable(reason)).orElse("");
    if (task.status() == TaskResult.Status.SUCCEEDED
        && task.table().isPresent()
        && task.version().isPresent()) {
      what =
          String.format(
                  Locale.ROOT,
                  "%,d %s to %s, version %d",
                  task.rowsWritten(),
                  task.rowsWritten() == 1 ? "row" : "rows",
                  task.table().get(),
                  task.version().getAsLong())
              + task.reason().map(reason -> "; " + printable(reason)).orElse("");
    } else if (task.status() == TaskResult.Status.SUCCEEDED && task.bytesWritten() > 0) {
      what =
          String.format(
              Locale.ROOT,
              "%,d %s exported",
              task.rowsWritten(),
              task.rowsWritten() == 1 ? "row" : "rows");
    }
    return what + " (" + seconds(task.time()) + ")";
  }

  /** How a run ended, such as {@code Done in 1.2 s: 3 succeeded, 1 skipped.} */
  static String summary(RunResult run) {
    Map<TaskResult.Status, Integer> counts = new TreeMap<>();
    run.tasks().forEach(task -> counts.merge(task.status(), 1, Integer::sum));
    var summary =
        new StringJoiner(
            ", ",
            (run.succeeded() ? "Done in " : "Failed after ") + seconds(run.time()) + ": ",
            ".");
    counts.forEach((status, count) -> summary.add(count + " " + status(status)));
    return summary.toString();
  }
}
