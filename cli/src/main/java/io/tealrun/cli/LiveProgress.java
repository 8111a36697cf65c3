package io.tealrun.cli;

import io.tealrun.StatementProgress;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.Transfer;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Finished tasks scroll up, above one line that is redrawn while tasks run. */
final class LiveProgress extends Progress {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  static final String ERASE_LINE = "\r\033[K";
  // A line that wrapped could not be erased.
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";
  private static final int FRAME_MILLIS = 100;

  private final PrintStream err;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final ScheduledFuture<?> redrawing;
  private final List<String> running = new ArrayList<>();
  private final Map<Long, String> percentages = new TreeMap<>();
  private String moving = "";
  private long busySince;
  private int total;
  private int finished;
  private int nameWidth = 1;

  LiveProgress(PrintStream err) {
    this.err = err;
    redrawing =
        timer.scheduleWithFixedDelay(this::draw, FRAME_MILLIS, FRAME_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public synchronized void runStarted(List<Task> tasks) {
    total = tasks.size();
    nameWidth = tasks.stream().mapToInt(task -> task.name().length()).max().orElse(1);
  }

  @Override
  public synchronized void taskStarted(Task task) {
    if (running.isEmpty()) {
      busySince = System.nanoTime();
    }
    running.add(task.name());
    draw();
  }

  @Override
  public synchronized void message(Task task, String text) {
    printAbove(" ", task.name(), Text.printable(text));
  }

  @Override
  public synchronized void warning(String text) {
    err.println(ERASE_LINE + Text.warning(text));
    draw();
  }

  @Override
  public synchronized void transferred(Transfer transfer) {
    moving =
        transfer.bytesDone() < transfer.bytesTotal() ? "  " + TransferLines.describe(transfer) : "";
  }

  @Override
  public synchronized void progressed(StatementProgress statement) {
    if (statement.ended() || statement.fraction().isEmpty()) {
      percentages.remove(statement.id());
    } else {
      percentages.put(statement.id(), "  " + Text.percent(statement));
    }
  }

  @Override
  public synchronized void taskFinished(TaskResult result) {
    moving = "";
    running.remove(result.name());
    finished++;
    String mark =
        switch (result.status()) {
          case SUCCEEDED -> "✓";
          case FAILED -> "✗";
          case SKIPPED, NOTHING_TO_DO, NOT_RUN -> "-";
        };
    printAbove(mark, result.name(), outcome(result));
  }

  @Override
  public synchronized void close() {
    redrawing.cancel(false);
    timer.shutdown();
    running.clear();
    err.print(ERASE_LINE);
  }

  private void printAbove(String mark, String name, String text) {
    err.println(
        ERASE_LINE
            + mark
            + " "
            + name
            + " ".repeat(Math.max(0, nameWidth - name.length()) + 2)
            + text);
    draw();
  }

  private synchronized void draw() {
    if (!running.isEmpty()) {
      Duration busy = Duration.ofNanos(System.nanoTime() - busySince);
      char frame = SPINNER.charAt((int) (busy.toMillis() / FRAME_MILLIS % SPINNER.length()));
      err.print(
          ERASE_LINE
              + unwrapped(
                  frame
                      + " "
                      + String.join(", ", running)
                      + "  "
                      + (finished + 1)
                      + "/"
                      + total
                      + "  "
                      + Text.seconds(busy)
                      + String.join("", percentages.values())
                      + moving));
    }
  }

  static String unwrapped(String line) {
    return WRAP_OFF + line + WRAP_ON;
  }
}
