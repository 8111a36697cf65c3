package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.Author;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A {@link TableCommand} as a step of a pipeline. */
record CommandStep(Task task, TableCommand command, Sessions sessions, Author author)
    implements Step {
  @Override
  public String kind() {
    return "sql";
  }

  @Override
  public Optional<TableName> table() {
    return Optional.of(command.table());
  }

  @Override
  public Optional<Path> baseFolder() {
    return author.baseFolder();
  }

  @Override
  public List<Statement> statements() {
    return List.of(command.statement().statement());
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return reader.ofChange(command.statement(), command.table());
  }

  @Override
  public String definition() {
    return command.statement().statement().text();
  }

  @Override
  public void plan(LakehouseSession session, StatementPlanner planner) {
    command.plan(session, session.connectionCatalog());
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    Author supervised = tracked.apply(author);
    if (TableCommand.isForDuckDb(command.statement(), sessions)) {
      new Queries(sessions, supervised).result(List.of(command.statement()));
      return Ending.of(TaskResult.Status.SUCCEEDED);
    }
    return Ending.of(
        command
            .execute(sessions, supervised.supervisor().beforeChange(command.table(), supervised))
            .write());
  }
}
