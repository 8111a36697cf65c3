package io.tealrun.internal.kinds;

import io.tealrun.LoadTask;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.run.TableWriter;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.run.WriteDefinition;
import io.tealrun.internal.source.NoColumnsException;
import io.tealrun.internal.source.SourceLoader;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.WriteRequest;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A step that writes a source's rows to a table. */
record LoadStep(Task task, SourceLoader loader, WriteRequest write, Sessions sessions)
    implements Step {
  /** Stored digests of SQL depend on this name. */
  private static final String ROWS = "tealrun_loaded";

  static LoadStep of(LoadTask task, TaskResolver resolver) {
    TableName table = resolver.table(task.table());
    SourceLoader loader =
        SourceLoader.of(
            task.source(), resolver.params(), new SourceLoader.Target(table, task.options()));
    // Loading in the write's own session makes a watermark query count as a read of its table.
    WriteRequest write =
        resolver
            .write(table, task.options(), List.of(parsed(task, "FROM " + ROWS)))
            .preparedBy(
                session -> {
                  String rows = loader.load(session, "tealrun__fetched");
                  session.run(parsed(task, "CREATE TEMP VIEW " + ROWS + " AS " + rows));
                });
    return new LoadStep(resolver.inRun(), loader, write, resolver.sessions());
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
    return reader
        .ofWrite(statements(), write)
        .unrepeatableSince("it reads a " + kind() + " source");
  }

  @Override
  public String sourceDefinition() {
    return loader.definition();
  }

  @Override
  public String definition() {
    return sourceDefinition() + new WriteDefinition(write).text();
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    try {
      return Ending.of(new TableWriter(sessions).write(write.from(tracked.apply(write.author()))))
          .noting(loader.notice());
    } catch (NoColumnsException e) {
      return Ending.of(TaskResult.Status.SKIPPED, "there are no records to create the table from");
    }
  }
}
