package io.tealrun.internal.kinds;

import io.tealrun.ScriptTask;
import io.tealrun.Task;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.sql.ParsedStatement;
import java.util.List;
import java.util.regex.Pattern;

/** A SQL script, each statement of which is a step. */
public final class ScriptTaskType extends TaskType<ScriptTask> {
  public ScriptTaskType() {
    super(ScriptTask.class, new TaskSyntax("script", List.of(), ScriptTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    return Task.script(entry.file());
  }

  /** Steps are not named by line, which an edit further up would change under a resumed run. */
  @Override
  protected void resolve(ScriptTask script, TaskResolver resolver) {
    Sessions sessions = resolver.sessions();
    List<ScriptPart> parts = resolver.script(script.file());
    List<TableName> filled = ScriptPart.filledBy(parts);
    for (ScriptPart part : parts) {
      if (part instanceof ScriptPart.Command command) {
        String schema = "(?i)^" + Pattern.quote(sessions.lakehouse().schema()) + "\\.";
        Task task =
            resolver.part(
                command.stepName().orElse(command.table().toString().replaceFirst(schema, "")));
        resolver.add(command.step(task, sessions, resolver.author(task)));
      } else if (part instanceof ScriptPart.Plain plain) {
        ParsedStatement parsed = plain.statement();
        Task task =
            resolver.part(
                StatementStep.name(
                    parsed.returnsRows() ? "query" : parsed.keyword(), parsed.target()));
        var queries = new Queries(sessions, resolver.author(task)).filling(filled);
        resolver.add(new StatementStep(task, parsed, queries, resolver.progress()));
      }
    }
  }
}
