package io.tealrun.internal.run;

import io.tealrun.CodeTask;
import io.tealrun.InvalidPipelineException;
import io.tealrun.JavaTask;
import io.tealrun.Pipeline;
import io.tealrun.SqlTask;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.internal.read.Sessions;
import io.tealrun.internal.read.TableName;
import io.tealrun.internal.sql.Command;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.tasks.JavaCompilation;
import io.tealrun.internal.tasks.TaskFile;
import io.tealrun.internal.tasks.TaskFolder;
import io.tealrun.internal.write.Origin;
import io.tealrun.internal.write.TableWriter;
import io.tealrun.internal.write.WriteRequest;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves a pipeline's tasks, so that every mistake that can be found early is. */
final class Steps {

  private final Sessions sessions;
  private final TaskFolder folder;
  private final Pipeline pipeline;
  private final Progress progress;

  Steps(Sessions sessions, TaskFolder folder, Pipeline pipeline, Progress progress) {
    this.sessions = sessions;
    this.folder = folder;
    this.pipeline = pipeline;
    this.progress = progress;
  }

  List<Step> resolve() {
    try {
      return pipeline.tasks().stream()
          .map(task -> task instanceof SqlTask sql ? sqlStep(sql) : javaStep((CodeTask) task))
          .toList();
    } catch (TealrunException e) {
      throw new InvalidPipelineException(String.valueOf(e.getMessage()), e);
    }
  }

  private Step sqlStep(SqlTask task) {
    TableName table = TableName.parse(task.table(), sessions.lakehouse().schema());
    var file = folder.read(task.name() + ".sql");
    List<Command> script =
        Parameters.substitute(Statement.split(file.name(), file.text()), params(task)).stream()
            .map(Command::of)
            .toList();
    if (script.isEmpty()) {
      throw new TealrunException(
          file.name() + " has no statement. It should end with the query whose rows are written.");
    }
    Command last = script.get(script.size() - 1);
    if (last.kind() != Command.Kind.QUERY) {
      throw new TealrunException(
          last.statement().place()
              + ": The last statement should be the query whose rows are written, but it starts with "
              + last.statement().tokens().get(0).text()
              + ".");
    }
    return new WriteStep(
        task,
        WriteRequest.of(table, task.options(), script, params(task), origin(task)),
        new TableWriter(sessions));
  }

  private Step javaStep(CodeTask task) {
    Optional<TaskFile> source =
        task.code().isPresent()
            ? Optional.empty()
            : Optional.of(folder.read(task.name() + ".java"));
    JavaTask code = task.code().or(() -> source.map(JavaCompilation::compile)).orElseThrow();
    return new JavaStep(
        task,
        code,
        source.map(TaskFile::text).orElse(""),
        params(task),
        new Queries(sessions, origin(task)),
        progress);
  }

  private Map<String, @Nullable Object> params(Task task) {
    Map<String, @Nullable Object> params = new LinkedHashMap<>(sessions.lakehouse().parameters());
    params.putAll(pipeline.params());
    params.putAll(task.params());
    return Collections.unmodifiableMap(params);
  }

  private Origin origin(Task task) {
    return Origin.ofTask(task.name(), pipeline.baseFolder());
  }
}
