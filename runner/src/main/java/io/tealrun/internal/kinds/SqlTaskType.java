package io.tealrun.internal.kinds;

import static java.util.stream.Collectors.joining;

import io.tealrun.SqlTask;
import io.tealrun.Task;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.config.TaskEntry;
import io.tealrun.internal.config.WriteOptionsReader;
import io.tealrun.internal.config.YamlValue;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.TaskType;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.WriteRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A task that writes the rows of a SQL file to a table. */
public final class SqlTaskType implements TaskType<SqlTask> {
  @Override
  public Class<SqlTask> taskClass() {
    return SqlTask.class;
  }

  @Override
  public List<String> names() {
    return List.of("sql");
  }

  @Override
  public List<String> options(String name) {
    return Stream.concat(WriteOptionsReader.KEYS.stream(), Stream.of("table", "inputs")).toList();
  }

  @Override
  public Task read(TaskEntry entry) {
    Map<String, String> inputs = new LinkedHashMap<>();
    entry
        .yaml()
        .get("inputs")
        .ifPresent(map -> map.map().forEach((local, input) -> inputs.put(local, input.text())));
    String name = entry.name();
    WriteOptions options = WriteOptionsReader.read(entry.yaml());
    String table =
        entry
            .yaml()
            .get("table")
            .map(YamlValue::text)
            .orElse(Task.sql(name, options.mode()).table());
    return new SqlTask(name, table, options, inputs, entry.params(), entry.timeout());
  }

  @Override
  public void resolve(SqlTask task, TaskResolver resolver) {
    TableName table = resolver.table(task.table());
    List<ParsedStatement> script = new ArrayList<>();
    task.inputs()
        .forEach((name, input) -> script.add(inputView(task, name, resolver.table(input))));
    script.addAll(resolver.query(resolver.read(".sql")));
    WriteRequest write = resolver.write(table, task.options(), script);
    resolver.add(new WriteStep(resolver.inRun(), write, resolver.sessions()));
  }

  /** The view names its table in full, so that no input is taken for another. */
  private static ParsedStatement inputView(SqlTask task, String name, TableName table) {
    String fullName =
        Stream.concat(table.lakehouse().stream(), Stream.of(table.schema(), table.table()))
            .map(Quote::identifier)
            .collect(joining("."));
    String sql = "CREATE VIEW " + Quote.identifier(name) + " AS FROM " + fullName;
    return new Statement("input " + name + " of " + task.name(), 1, sql).parsed();
  }
}
