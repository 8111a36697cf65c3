package io.tealrun.internal.kinds;

import io.tealrun.ScriptTask;
import io.tealrun.Task;
import io.tealrun.internal.catalog.ScriptPart;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.storage.Secrets;
import io.tealrun.internal.write.WriteRequest;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A SQL script, each statement of which is a step. */
public final class ScriptTaskType implements TaskType<ScriptTask> {
  @Override
  public Class<ScriptTask> taskClass() {
    return ScriptTask.class;
  }

  @Override
  public List<String> names() {
    return List.of("script");
  }

  @Override
  public List<String> options(String name) {
    return List.of();
  }

  @Override
  public Task read(TaskEntry entry) {
    return new ScriptTask(entry.file(), entry.params(), entry.timeout());
  }

  /** Steps are not named by line, which an edit further up would change under a resumed run. */
  @Override
  public void resolve(ScriptTask script, TaskResolver resolver) {
    Sessions sessions = resolver.sessions();
    for (ScriptPart part : resolver.script(script.file())) {
      if (part instanceof ScriptPart.Write write) {
        String schema = "(?i)^" + Pattern.quote(sessions.lakehouse().schema()) + "\\.";
        Task task = resolver.part(write.table().toString().replaceFirst(schema, ""));
        var request = WriteRequest.of(write.table(), write.statement(), resolver.author(task));
        resolver.add(new WriteStep(task, request, sessions));
      } else if (part instanceof ScriptPart.Plain plain) {
        ParsedStatement parsed = plain.statement();
        String verb = parsed.returnsRows() ? "query" : parsed.keyword().toLowerCase(Locale.ROOT);
        Task task = resolver.part((verb + " " + shown(parsed.target())).strip());
        var queries = new Queries(sessions, resolver.author(task));
        resolver.add(new StatementStep(task, parsed, queries, resolver.progress()));
      }
    }
  }

  /** A parameter may have put a secret in the name. */
  private static String shown(List<String> target) {
    return target.isEmpty()
        ? ""
        : Secrets.mask(target.get(target.size() - 1)).toLowerCase(Locale.ROOT);
  }
}
