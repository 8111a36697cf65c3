package io.tealrun.internal.report;

import io.tealrun.PlannedTask;
import io.tealrun.TaskResult;
import java.time.Duration;
import java.util.Locale;

/** How tasks and figures read, the same in every locale. */
public final class Words {
  private Words() {}

  /** The task's mode if it has one, and otherwise its kind. */
  static String action(PlannedTask task) {
    return task.options().map(options -> options.mode().label()).orElse(task.kind());
  }

  /** A sign and a word, so that colour is never the only cue. */
  static String signed(TaskResult.Status status) {
    String sign =
        switch (status) {
          case SUCCEEDED -> "✓";
          case SKIPPED -> "»";
          case NOTHING_TO_DO -> "∅";
          case FAILED -> "✗";
          case NOT_RUN -> "○";
        };
    return sign + " " + styleClass(status).replace('_', ' ');
  }

  static String styleClass(TaskResult.Status status) {
    return status.name().toLowerCase(Locale.ROOT);
  }

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String bytes(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    int power = (int) Math.log10((double) bytes) / 3;
    return String.format(
        Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, power), "kMGTPE".charAt(power - 1));
  }

  static String time(Duration time) {
    long millis = time.toMillis();
    if (millis < 1000) {
      return millis + " ms";
    }
    return millis < 60_000
        ? String.format(Locale.ROOT, "%.1f s", millis / 1000.0)
        : time.toMinutes() + " min " + time.toSecondsPart() + " s";
  }

  /** How many cells of a monospaced font the text takes, at most. */
  static int cells(String text) {
    return text.codePoints().map(Words::cells).sum();
  }

  private static int cells(int letter) {
    return letter >= 0x2E80 ? 2 : 1;
  }

  /** Cuts the middle out of longer text, because names tend to differ at either end. */
  static String cut(String text, int cells) {
    if (cells(text) <= cells) {
      return text;
    }
    String end = start(new StringBuilder(text).reverse().toString(), (cells - 1) / 2);
    return start(text, cells / 2) + "…" + new StringBuilder(end).reverse();
  }

  private static String start(String text, int cells) {
    int end = 0;
    for (int left = cells;
        left >= cells(text.codePointAt(end));
        end = text.offsetByCodePoints(end, 1)) {
      left -= cells(text.codePointAt(end));
    }
    return text.substring(0, end);
  }
}
