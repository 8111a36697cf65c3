package io.tealrun.internal.run;

import static java.util.stream.Collectors.joining;

import io.tealrun.CodeTask;
import io.tealrun.ExportTask;
import io.tealrun.InvalidPipelineException;
import io.tealrun.JavaTask;
import io.tealrun.LoadTask;
import io.tealrun.Pipeline;
import io.tealrun.PipelineTask;
import io.tealrun.RegisterTask;
import io.tealrun.ScriptTask;
import io.tealrun.SqlTask;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.ScriptPart;
import io.tealrun.internal.catalog.ScriptPlanner;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.config.ConnectionSettings;
import io.tealrun.internal.config.FileParameters;
import io.tealrun.internal.config.PipelineSource;
import io.tealrun.internal.export.Export;
import io.tealrun.internal.source.Loaders;
import io.tealrun.internal.sql.Parameters;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.tasks.JavaCompilation;
import io.tealrun.internal.tasks.TaskFile;
import io.tealrun.internal.tasks.TaskFolder;
import io.tealrun.internal.write.WriteRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a pipeline's tasks, with its scripts and child pipelines laid out flat, so that every
 * mistake that can be found early is.
 */
final class Steps {
  private static final int MAX_CHILDREN = 1000;
  private static final int MAX_STEPS = 100_000;

  private final Sessions sessions;
  private final TaskFolder folder;
  private final Pipeline pipeline;
  private final Progress progress;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, Integer> timesNamed = new HashMap<>();
  private int children;

  Steps(Sessions sessions, TaskFolder folder, Pipeline pipeline, Progress progress) {
    this.sessions = sessions;
    this.folder = folder;
    this.pipeline = pipeline;
    this.progress = progress;
  }

  List<Step> resolve() {
    try (var scripts = new ScriptPlanner(sessions)) {
      Scope scope = Scope.of(pipeline, sessions);
      addTasks(scope, folder, scripts).checkGiven(scope);
      return List.copyOf(steps);
    } catch (TealrunException e) {
      throw new InvalidPipelineException(String.valueOf(e.getMessage()), e);
    }
  }

  private ParameterNames addTasks(Scope scope, TaskFolder files, ScriptPlanner scripts) {
    var all = new ParameterNames();
    if (scope.pipeline().params() instanceof FileParameters file) {
      all.add(file);
    }
    scope.pipeline().tasks().stream()
        .filter(task -> !(task instanceof PipelineTask))
        .forEach(task -> timesNamed.put(scope.prefix() + task.name(), 1));
    for (Task task : scope.pipeline().tasks()) {
      var names = new ParameterNames();
      names.addOptionsOf(task);
      if (task instanceof SqlTask sql) {
        steps.add(sqlStep(sql, scope, files, names));
      } else if (task instanceof LoadTask load) {
        steps.add(LoadStep.of(scope.named(task.name(), task), load, scope, sessions));
      } else if (task instanceof RegisterTask register) {
        steps.add(
            new RegisterStep(
                scope.named(task.name(), task),
                task.name(),
                Loaders.of(register.source(), scope.params(task)),
                new Queries(sessions, scope.author(task))));
      } else if (task instanceof ExportTask export) {
        steps.add(exportStep(export, scope, files, names));
      } else if (task instanceof CodeTask code) {
        steps.add(javaStep(code, scope, files, names));
      } else if (task instanceof ScriptTask script) {
        addScript(script, scope, scripts, names);
      } else if (task instanceof PipelineTask child) {
        names.add(addChild(child, scope, scripts));
      } else {
        throw new TealrunException(task.name() + " runs only as part of its script or pipeline.");
      }
      names.checkOwn(task, scope);
      all.add(names);
      if (children > MAX_CHILDREN || steps.size() > MAX_STEPS) {
        throw new TealrunException(
            "The pipeline is over the limit of "
                + MAX_CHILDREN
                + " child pipelines or "
                + MAX_STEPS
                + " tasks in all. Run it in parts.");
      }
    }
    return all;
  }

  private Step sqlStep(SqlTask task, Scope scope, TaskFolder files, ParameterNames names) {
    TableName table = TableName.parse(task.table(), sessions.lakehouse().schema());
    TaskFile file = files.read(task.name() + ".sql");
    names.addScript(file.name(), file.text());
    List<Statement> own = endingInQuery(file, scope.params(task));
    List<ParsedStatement> script =
        Stream.concat(inputViews(task), own.stream()).map(Statement::parsed).toList();
    Task named = scope.named(task.name(), task);
    // A batch goes by the task's own name, so it loads once whichever pipeline runs the task.
    WriteRequest request =
        WriteRequest.of(table, task.options(), script, scope.params(task), scope.author(task));
    return new WriteStep(named, request.from(scope.author(named)), new TableWriter(sessions));
  }

  private Step exportStep(ExportTask task, Scope scope, TaskFolder files, ParameterNames names) {
    TaskFile file =
        task.query()
            .map(sql -> new TaskFile("query of " + task.name(), sql))
            .orElseGet(() -> files.read(task.name() + ".sql"));
    names.addScript(file.name(), file.text());
    List<ParsedStatement> script =
        endingInQuery(file, scope.params(task)).stream().map(Statement::parsed).toList();
    return new ExportStep(
        scope.named(task.name(), task),
        new Export(task, script, scope.params(task), sessions, scope.pipeline().baseFolder()));
  }

  private static List<Statement> endingInQuery(
      TaskFile file, Map<String, @Nullable Object> params) {
    List<Statement> statements = statements(file, params);
    ParsedStatement last = statements.get(statements.size() - 1).parsed();
    if (!(last instanceof ParsedStatement.Query)) {
      throw new TealrunException(
          last.statement().place()
              + ": The last statement should be the query whose rows are written, but it starts with "
              + last.keyword()
              + ".");
    }
    return statements;
  }

  /** Each view names its table in full, so that no input is taken for another. */
  private Stream<Statement> inputViews(SqlTask task) {
    return task.inputs().entrySet().stream()
        .map(
            input -> {
              TableName table = TableName.parse(input.getValue(), sessions.lakehouse().schema());
              String fullName =
                  Stream.concat(
                          table.lakehouse().stream(), Stream.of(table.schema(), table.table()))
                      .map(Quote::identifier)
                      .collect(joining("."));
              return new Statement(
                  "input " + input.getKey() + " of " + task.name(),
                  1,
                  "CREATE VIEW " + Quote.identifier(input.getKey()) + " AS FROM " + fullName);
            });
  }

  private Step javaStep(CodeTask task, Scope scope, TaskFolder files, ParameterNames names) {
    Optional<TaskFile> source =
        task.code().isPresent() ? Optional.empty() : Optional.of(files.read(task.name() + ".java"));
    source.map(TaskFile::text).ifPresent(names::addJava);
    JavaTask code = task.code().or(() -> source.map(JavaCompilation::compile)).orElseThrow();
    Task named = scope.named(task.name(), task);
    return new JavaStep(
        named,
        task,
        code,
        source.map(TaskFile::text).orElse(""),
        scope.params(task),
        new Queries(sessions, scope.author(named)),
        progress);
  }

  private void addScript(
      ScriptTask script, Scope scope, ScriptPlanner scripts, ParameterNames names) {
    TaskFile file = TaskFolder.readLocal(scope.path(script.file()));
    names.addScript(file.name(), file.text());
    for (ScriptPart part : scripts.read(statements(file, scope.params(script)))) {
      if (part instanceof ScriptPart.Write write) {
        String name =
            write
                .table()
                .toString()
                .replaceFirst("(?i)^" + Pattern.quote(sessions.lakehouse().schema()) + "\\.", "");
        Task task = scope.named(distinct(name, scope), script);
        steps.add(
            new WriteStep(
                task,
                WriteRequest.of(write.table(), write.statement(), scope.author(task)),
                new TableWriter(sessions)));
      } else if (part instanceof ScriptPart.Plain plain) {
        // Not by line, which an edit further up would change under a resumed run.
        ParsedStatement parsed = plain.statement();
        String verb = parsed.returnsRows() ? "query" : parsed.keyword();
        String name = (verb.toLowerCase(Locale.ROOT) + " " + parsed.targetName()).strip();
        Task task = scope.named(distinct(name, scope), script);
        steps.add(
            new StatementStep(task, parsed, new Queries(sessions, scope.author(task)), progress));
      }
    }
  }

  private ParameterNames addChild(PipelineTask task, Scope scope, ScriptPlanner scripts) {
    children++;
    PipelineSource child =
        PipelineSource.loadChild(scope.path(task.file()), scope.passedOnBy(task));
    Scope inner = scope.enter(task, distinct(task.name(), scope), child, sessions);
    if (child.settings().isEmpty()) {
      return addTasks(inner, folder, scripts);
    }
    ConnectionSettings settings = child.settings().get();
    try (TaskFolder own = settings.taskFolder(sessions.lakehouse())) {
      return addTasks(inner, own, scripts);
    }
  }

  /** The second of a name is {@code name__2}. */
  private String distinct(String name, Scope scope) {
    int times = timesNamed.merge(scope.prefix() + name, 1, Integer::sum);
    return times == 1 ? name : distinct(name + "__" + times, scope);
  }

  private static List<Statement> statements(TaskFile file, Map<String, @Nullable Object> params) {
    List<Statement> statements = Statement.split(file.name(), file.text());
    if (statements.isEmpty()) {
      throw new TealrunException(file.name() + " has no statement. It needs at least a query.");
    }
    return Parameters.substitute(statements, params);
  }
}
