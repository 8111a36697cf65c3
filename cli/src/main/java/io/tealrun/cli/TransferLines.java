package io.tealrun.cli;

import io.tealrun.RunListener;
import io.tealrun.StatementProgress;
import io.tealrun.Transfer;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Shows transfers, slow statements and advice in lines of their own, outside a run. Small transfers
 * are over too soon to be worth a line.
 */
final class TransferLines implements RunListener {
  private static final long WORTH_A_LINE_BYTES = 1_000_000;
  private static final long STEP_BYTES = 100_000_000;
  private static final Duration FIRST_LINE = Duration.ofSeconds(10);
  private static final String ERASE_LINE_ABOVE = "\033[A\r\033[K";

  private record Batch(Transfer.Direction direction, String subject, long bytes) {}

  private final PrintStream err;
  private final boolean terminal;
  private final Map<Batch, Long> shownBytes = new HashMap<>();
  private final Map<Long, Duration> nextLines = new HashMap<>();

  TransferLines(PrintStream err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
  }

  /** Such as {@code downloading dbo.sales: 12.5 of 80.0 MB}. */
  static String describe(Transfer transfer) {
    return String.format(
        Locale.ROOT,
        "%s %s: %,.1f of %,.1f MB",
        transfer.direction() == Transfer.Direction.DOWNLOAD ? "downloading" : "uploading",
        Text.printable(transfer.subject()).replace('\n', ' '),
        transfer.bytesDone() / 1e6,
        transfer.bytesTotal() / 1e6);
  }

  @Override
  public synchronized void warning(String text) {
    err.println("note: " + Text.printable(text));
  }

  @Override
  public synchronized void transferred(Transfer transfer) {
    if (transfer.bytesTotal() < WORTH_A_LINE_BYTES) {
      return;
    }
    if (terminal) {
      redraw(transfer);
    } else {
      log(transfer);
    }
  }

  /** A log gets a line each time that the statement's age has doubled. */
  @Override
  public synchronized void progressed(StatementProgress statement) {
    String line =
        ("running for " + Text.seconds(statement.elapsed()) + "  " + Text.percent(statement))
            .strip();
    if (terminal) {
      err.print(LiveProgress.ERASE_LINE + (statement.ended() ? "" : LiveProgress.unwrapped(line)));
      err.flush();
    } else if (statement.ended()) {
      nextLines.remove(statement.id());
    } else if (statement.elapsed().compareTo(nextLines.getOrDefault(statement.id(), FIRST_LINE))
        >= 0) {
      nextLines.put(statement.id(), statement.elapsed().multipliedBy(2));
      err.println(line);
    }
  }

  /** The cursor rests below the line, so that the error of a failed transfer starts on its own. */
  private void redraw(Transfer transfer) {
    if (transfer.bytesDone() > 0) {
      err.print(ERASE_LINE_ABOVE);
    }
    if (transfer.bytesDone() < transfer.bytesTotal()) {
      err.println(LiveProgress.unwrapped(describe(transfer)));
    }
  }

  /** The start, the end, and at most ten lines between them. */
  private void log(Transfer transfer) {
    var batch = new Batch(transfer.direction(), transfer.subject(), transfer.bytesTotal());
    long moved = transfer.bytesDone() - shownBytes.getOrDefault(batch, 0L);
    if (transfer.bytesDone() == batch.bytes()) {
      shownBytes.remove(batch);
      err.println(describe(transfer));
    } else if (transfer.bytesDone() == 0 || moved >= Math.max(STEP_BYTES, batch.bytes() / 10)) {
      shownBytes.put(batch, transfer.bytesDone());
      err.println(describe(transfer));
    }
  }
}
