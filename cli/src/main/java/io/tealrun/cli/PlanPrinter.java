package io.tealrun.cli;

import io.tealrun.Finding;
import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts a plan into words, or into JSON. */
record PlanPrinter(Plan plan, boolean withSql) {
  String text() {
    var text = new StringBuilder();
    int number = 0;
    for (List<PlannedTask> stage : plan.stages()) {
      text.append("Stage ").append(++number).append('\n');
      stage.forEach(task -> describe(task, text));
    }
    return Text.printable(
        text
            + "Tasks: "
            + plan.tasks().size()
            + ", with errors: "
            + count(Finding.Kind.ERROR)
            + ", not checked: "
            + count(Finding.Kind.UNCHECKED)
            + ".");
  }

  private void describe(PlannedTask task, StringBuilder text) {
    text.append("  ").append(task.name()).append(": ").append(mode(task).orElse(task.kind()));
    task.table().ifPresent(table -> text.append(' ').append(table));
    text.append(task.reads().isEmpty() ? "" : ", reads " + String.join(", ", task.reads()));
    task.barrier().ifPresent(why -> text.append(", runs alone because ").append(why));
    text.append('\n');
    for (Finding finding : task.findings()) {
      String label =
          finding.kind() == Finding.Kind.UNCHECKED ? "not checked" : Text.label(finding.kind());
      text.append((label + ": " + finding.message().replace("\n", "\n  ")).indent(4));
    }
    if (withSql) {
      task.sql().forEach(statement -> text.append((statement + ";").indent(6)));
    }
  }

  private long count(Finding.Kind kind) {
    return plan.tasks().stream()
        .filter(task -> task.findings().stream().anyMatch(finding -> finding.kind() == kind))
        .count();
  }

  String json() throws IOException {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put(
        "stages",
        plan.stages().stream()
            .map(stage -> stage.stream().map(PlannedTask::name).toList())
            .toList());
    json.put("sound", plan.sound());
    json.put("tasks", plan.tasks().stream().map(this::fields).toList());
    return Json.toText(json);
  }

  private Map<String, @Nullable Object> fields(PlannedTask task) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("name", task.name());
    fields.put("kind", task.kind());
    fields.put("mode", mode(task).orElse(null));
    fields.put("table", task.table().orElse(null));
    fields.put("reads", task.reads());
    fields.put(
        "after", task.after().stream().map(position -> plan.tasks().get(position).name()).toList());
    fields.put("barrier", task.barrier().orElse(null));
    fields.put(
        "findings",
        task.findings().stream()
            .map(
                finding ->
                    new TreeMap<>(
                        Map.of("kind", Text.label(finding.kind()), "message", finding.message())))
            .toList());
    if (withSql) {
      fields.put("sql", task.sql());
    }
    return fields;
  }

  private static Optional<String> mode(PlannedTask task) {
    return task.options().map(options -> options.mode().label());
  }
}
