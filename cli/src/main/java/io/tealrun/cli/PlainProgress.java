package io.tealrun.cli;

import io.tealrun.StatementProgress;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.Transfer;
import java.io.PrintStream;

/** One line for each event, for logs. */
final class PlainProgress extends Progress {
  private final PrintStream err;
  private final TransferLines transfers;

  PlainProgress(PrintStream err) {
    this.err = err;
    this.transfers = new TransferLines(err, /* terminal= */ false);
  }

  @Override
  public void transferred(Transfer transfer) {
    transfers.transferred(transfer);
  }

  @Override
  public void progressed(StatementProgress statement) {
    transfers.progressed(statement);
  }

  @Override
  public void taskStarted(Task task) {
    err.println(task.name() + ": started");
  }

  @Override
  public void message(Task task, String text) {
    err.println(task.name() + ": " + Text.printable(text));
  }

  @Override
  public void warning(String text) {
    err.println(Text.warning(text));
  }

  @Override
  public void taskFinished(TaskResult result) {
    err.println(result.name() + ": " + outcome(result));
  }
}
