package io.tealrun.internal.kinds;

import io.tealrun.Check;
import io.tealrun.ExportFormat;
import io.tealrun.ExportTask;
import io.tealrun.Task;
import io.tealrun.internal.config.ChecksReader;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.config.WriteOptionsReader;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.config.YamlValue;
import io.tealrun.internal.export.Export;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.tasks.TaskFile;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A task that writes the rows of a query to files. */
public final class ExportTaskType extends TaskType<ExportTask> {
  private static final List<String> KEYS =
      List.of("destination", "query", "format", "partition_by", "checks", "verbatim");

  public ExportTaskType() {
    super(ExportTask.class, new TaskSyntax("export", KEYS, ExportTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    YamlMap task = entry.yaml();
    Map<String, ExportFormat> formats = new TreeMap<>();
    for (ExportFormat format : ExportFormat.values()) {
      formats.put(format.name().toLowerCase(Locale.ROOT), format);
    }
    ExportTask export =
        Task.export(
            entry.name(),
            task.require("destination", "Name a file or folder, as in Files/out/sales.csv.")
                .template());
    export = task.set(export, "query", YamlValue::template, ExportTask::query);
    export = task.set(export, "format", name -> name.choice(formats), ExportTask::format);
    export = task.set(export, "partition_by", WriteOptionsReader::columns, ExportTask::partitionBy);
    for (Check check : task.get("checks").map(ChecksReader::read).orElse(List.of())) {
      export = export.check(check);
    }
    return task.flag("verbatim") ? export.verbatim() : export;
  }

  @Override
  protected void resolve(ExportTask task, TaskResolver resolver) {
    resolver.parameterNames().addSql(task.destination());
    resolver.parameterNames().add(task.checks());
    TaskFile file =
        task.query()
            .map(sql -> new TaskFile("query of " + task.name(), sql))
            .orElseGet(() -> resolver.read(".sql"));
    var export =
        new Export(
            task,
            resolver.query(file),
            resolver.params(),
            resolver.sessions(),
            resolver.baseFolder());
    resolver.replaces(export.destination(), "Use each name of for_each in destination.");
    resolver.add(new ExportStep(resolver.inRun(), export));
  }
}
