package io.tealrun.internal.kinds;

import io.tealrun.RefreshTask;
import io.tealrun.Task;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A task that refreshes the lakehouse's SQL endpoint, or a semantic model. */
public final class RefreshTaskType extends TaskType<RefreshTask> {
  private static final Map<String, Boolean> IS_MODEL =
      new TreeMap<>(Map.of("sql_endpoint", false, "semantic_model", true));

  public RefreshTaskType() {
    super(RefreshTask.class, new TaskSyntax("refresh", List.of("name"), RefreshTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    if (entry.yaml().get(entry.kind()).orElseThrow().choice(IS_MODEL)) {
      return Task.refreshSemanticModel(
          entry.yaml().require("name", "Say which semantic model.").text());
    }
    entry.allowOnly(
        List.of(),
        key -> "'" + key + "' does not apply to sql_endpoint, which is the lakehouse's own.");
    return Task.refreshSqlEndpoint();
  }

  @Override
  protected void resolve(RefreshTask task, TaskResolver resolver) {
    Task named = resolver.part(task.name());
    resolver.add(
        new RefreshStep(
            named, task.semanticModel(), resolver.sessions().lakehouse(), resolver.author(named)));
  }
}
