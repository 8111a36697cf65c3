package io.tealrun.internal.run;

import io.tealrun.Finding;
import io.tealrun.PlannedTask;
import io.tealrun.internal.storage.Secrets;
import java.util.List;

/** Makes a planned task fit to be shown. Every task of a plan passes through here. */
final class PlannedTasks {
  private PlannedTasks() {}

  static PlannedTask masked(PlannedTask task) {
    return masked(task, task.findings());
  }

  /** The task with these findings, and without secrets. */
  static PlannedTask masked(PlannedTask task, List<Finding> findings) {
    return new PlannedTask(
        task.name(),
        task.kind(),
        task.table(),
        task.options().map(options -> options.withText(Secrets::mask)),
        task.reads().stream().map(Secrets::mask).toList(),
        task.after(),
        task.stage(),
        task.barrier().map(Secrets::mask),
        task.sql().stream().map(Secrets::mask).toList(),
        findings.stream()
            .map(finding -> new Finding(finding.kind(), Secrets.mask(finding.message())))
            .toList());
  }
}
