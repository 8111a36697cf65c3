package io.tealrun.internal.run;

import io.tealrun.LoadTask;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.source.Loader;
import io.tealrun.internal.source.Loaders;
import io.tealrun.internal.source.NoColumnsException;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.WriteRequest;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A step that writes a source's rows to a table. */
record LoadStep(Task task, Loader loader, WriteRequest write, TableWriter writer) implements Step {
  private static final String ROWS = "tealrun_loaded";

  static LoadStep of(Task named, LoadTask task, Scope scope, Sessions sessions) {
    TableName table = TableName.parse(task.table(), sessions.lakehouse().schema());
    Loader loader = Loaders.of(task.source(), scope.params(task)).into(table);
    // Loading in the write's own session makes a watermark query count as a read of its table.
    WriteRequest write =
        WriteRequest.of(
                table,
                task.options(),
                List.of(parsed(task, "FROM " + ROWS)),
                scope.params(task),
                scope.author(task))
            .from(scope.author(named))
            .preparedBy(
                session ->
                    session.run(
                        parsed(
                            task,
                            "CREATE TEMP VIEW "
                                + ROWS
                                + " AS "
                                + loader.load(session, "tealrun_fetched"))));
    return new LoadStep(named, loader, write, new TableWriter(sessions));
  }

  private static ParsedStatement parsed(Task task, String sql) {
    return new Statement(task.name(), 1, sql).parsed();
  }

  @Override
  public String kind() {
    return loader.kind();
  }

  @Override
  public Optional<WriteRequest> request() {
    return Optional.of(write);
  }

  @Override
  public List<Statement> statements() {
    return Stream.concat(loader.lakehouseSql().stream(), write.statements().stream().skip(1))
        .toList();
  }

  @Override
  public Optional<String> fetches() {
    return Optional.of(loader.description());
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    TaskLineage read = reader.ofTask(statements(), table());
    return new TaskLineage(
        read.reads(),
        read.writes(),
        read.unknown(),
        read.files(),
        Optional.of("it reads a " + kind() + " source"),
        read.definitions());
  }

  @Override
  public String definition() {
    return loader.definition() + new WriteDefinition(write).text();
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    try {
      return Ending.of(writer.write(write.from(tracked.apply(write.author()))))
          .noting(loader.notice());
    } catch (NoColumnsException e) {
      return Ending.of(TaskResult.Status.SKIPPED, "there are no records to create the table from");
    }
  }
}
