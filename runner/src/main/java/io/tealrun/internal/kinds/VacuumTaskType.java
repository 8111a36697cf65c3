package io.tealrun.internal.kinds;

import io.tealrun.Task;
import io.tealrun.VacuumOptions;
import io.tealrun.VacuumTask;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.sql.UpkeepStatement;
import java.time.Duration;
import java.util.List;

/** A task that vacuums one table or many. */
public final class VacuumTaskType extends TaskType<VacuumTask> {
  private static final List<String> KEYS =
      List.of("retain_hours", "allow_short_retention", "dry_run", "erase_history");

  public VacuumTaskType() {
    super(VacuumTask.class, new TaskSyntax("vacuum", KEYS, VacuumTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    YamlMap task = entry.yaml();
    VacuumOptions options = VacuumOptions.defaults();
    options =
        task.set(
            options,
            "retain_hours",
            hours -> Duration.ofHours(hours.nonNegativeInt()),
            VacuumOptions::retain);
    options = task.flag("allow_short_retention") ? options.allowShortRetention() : options;
    options = task.flag("dry_run") ? options.dryRun() : options;
    options = task.flag("erase_history") ? options.eraseHistory() : options;
    return Task.vacuum(entry.text(), options);
  }

  @Override
  protected void resolve(VacuumTask task, TaskResolver resolver) {
    resolver.add(
        UpkeepStep.of(
            task.name(), task.tables(), new UpkeepStatement.Vacuum(task.options()), resolver));
  }
}
