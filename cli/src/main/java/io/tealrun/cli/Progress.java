package io.tealrun.cli;

import io.tealrun.RunListener;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Shows a run as it happens. The caller closes it when the run has ended. */
abstract class Progress implements RunListener, AutoCloseable {

  private final List<String> tables = new CopyOnWriteArrayList<>();

  private volatile boolean staged;

  /** Has it show writes as staged, since the run does not publish them as it goes. */
  void showAsStaged() {
    staged = true;
  }

  String outcome(TaskResult result) {
    return Text.outcome(result, staged);
  }

  /** Rows are results, not progress, so they are kept for standard output. */
  @Override
  public void queried(Task task, String table) {
    tables.add(table);
  }

  List<String> tables() {
    return tables;
  }

  @Override
  public void close() {}
}
