package io.tealrun.internal.kinds;

import io.tealrun.CodeTask;
import io.tealrun.JavaTask;
import io.tealrun.Task;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.config.YamlValue;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.tasks.TaskFile;
import java.util.List;

/** A task that runs Java, from the task folder or from the caller. */
public final class JavaTaskType extends TaskType<CodeTask> {
  public JavaTaskType() {
    super(CodeTask.class, new TaskSyntax("java", List.of("args"), JavaTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    List<YamlValue> args = entry.yaml().get("args").map(YamlValue::list).orElse(List.of());
    return Task.java(entry.name(), args.stream().map(YamlValue::argument).toArray());
  }

  @Override
  protected void resolve(CodeTask task, TaskResolver resolver) {
    if (task.code().isPresent()) {
      resolver.parameterNames().addUnknown();
      add(task, task.code().get(), "", resolver);
    } else {
      TaskFile source = resolver.read(".java");
      resolver.parameterNames().addJava(source.text());
      add(task, resolver.compile(source), source.text(), resolver);
    }
  }

  private static void add(CodeTask task, JavaTask code, String source, TaskResolver resolver) {
    Task named = resolver.inRun();
    var queries = new Queries(resolver.sessions(), resolver.authorOfCode());
    resolver.add(
        new JavaStep(named, task, code, source, resolver.params(), queries, resolver.progress()));
  }
}
