package io.tealrun.internal.kinds;

import static java.util.stream.Collectors.joining;

import io.tealrun.Engine;
import io.tealrun.Mode;
import io.tealrun.SqlTask;
import io.tealrun.Task;
import io.tealrun.TealrunException;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.TaskSyntax;
import io.tealrun.internal.config.WriteOptionsReader;
import io.tealrun.internal.config.YamlMap;
import io.tealrun.internal.config.YamlValue;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.tasks.TaskFile;
import io.tealrun.internal.write.NewFiles;
import io.tealrun.internal.write.WriteRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A task that writes the rows of a SQL file, or of its own query, to a table. */
public final class SqlTaskType extends TaskType<SqlTask> {
  private static final List<String> KEYS =
      Stream.concat(
              WriteOptionsReader.KEYS.stream(),
              Stream.of("table", "inputs", "query", "engine", NewFiles.PARAMETER))
          .toList();

  private static final Map<String, Engine> ENGINES =
      new TreeMap<>(Map.of("duckdb", Engine.DUCKDB, "spark", Engine.SPARK));

  public SqlTaskType() {
    super(SqlTask.class, new TaskSyntax("sql", KEYS, SqlTaskType::read));
  }

  private static Task read(TaskEntry entry) {
    String name = entry.name();
    YamlMap keys = entry.yaml();
    WriteOptions options = WriteOptionsReader.read(keys);
    SqlTask task = Task.sql(name, options.mode()).withOptions(options);
    task = keys.set(task, "table", YamlValue::text, SqlTask::table);
    task = keys.set(task, "query", YamlValue::template, SqlTask::query);
    task = keys.set(task, NewFiles.PARAMETER, YamlValue::template, SqlTask::newFiles);
    task = keys.set(task, "engine", value -> value.choice(ENGINES), SqlTask::engine);
    return keys.addEntries("inputs", YamlValue::text, task, SqlTask::input);
  }

  @Override
  protected void resolve(SqlTask task, TaskResolver resolver) {
    boolean view = task.options().mode() == Mode.VIEW;
    if (view && (task.newFiles().isPresent() || !task.inputs().isEmpty())) {
      throw new TealrunException(
          "%s: %s does not apply to mode view, whose query has to stand by itself."
              .formatted(task.name(), task.inputs().isEmpty() ? NewFiles.PARAMETER : "inputs"));
    }
    TableName table =
        task.statesTable() ? resolver.table(task.table()) : resolver.ownTable(task.table());
    TaskFile file =
        task.query()
            .map(sql -> new TaskFile("query of " + task.name(), sql))
            .orElseGet(() -> resolver.read(".sql"));
    List<ParsedStatement> script = new ArrayList<>();
    task.inputs()
        .forEach((name, input) -> script.add(inputView(task, name, resolver.table(input))));
    if (task.engine() == Engine.SPARK) {
      resolver.add(resolver.spark().step(task, script, file, table, resolver));
      return;
    }
    if (task.newFiles().isPresent()) {
      resolver.define(NewFiles.PARAMETER, NewFiles.LIST);
    }
    script.addAll(resolver.query(file));
    WriteRequest write = resolver.write(table, task.options(), script);
    if (task.newFiles().isPresent()) {
      String pattern = task.newFiles().get();
      resolver.parameterNames().addSql(pattern);
      write = write.ofNewFiles(pattern, resolver.params(), resolver.sessions().lakehouse());
    }
    resolver.add(
        view
            ? ViewStep.of(resolver.inRun(), write, resolver.sessions())
            : new WriteStep(resolver.inRun(), write, resolver.sessions()));
  }

  /** The view names its table in full, so that no input is taken for another. */
  private static ParsedStatement inputView(SqlTask task, String name, TableName table) {
    String fullName = table.parts().stream().map(Quote::identifier).collect(joining("."));
    String sql = "CREATE VIEW " + Quote.identifier(name) + " AS FROM " + fullName;
    return new Statement("input " + name + " of " + task.name(), 1, sql).parsed();
  }
}
