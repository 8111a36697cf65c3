package io.tealrun.internal.kinds;

import io.tealrun.Task;
import io.tealrun.WriteOptions;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.run.StatementPlanner;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.run.WriteDefinition;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.ViewStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.ViewChange;
import io.tealrun.internal.write.WriteRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A step that stores or drops a view.
 *
 * @param written the statement of a script, or the query of a task
 * @param options those of a task in mode view
 */
record ViewStep(
    Task task,
    ViewChange change,
    Statement written,
    Optional<WriteOptions> options,
    String definition,
    Sessions sessions,
    Author author)
    implements Step {
  static ViewStep of(Task task, WriteRequest write, Sessions sessions) {
    return new ViewStep(
        task,
        ViewChange.of(write),
        write.statements().get(0),
        Optional.of(write.options()),
        new WriteDefinition(write).text(),
        sessions,
        write.author());
  }

  @Override
  public String kind() {
    return "sql";
  }

  @Override
  public boolean changesView() {
    return true;
  }

  @Override
  public Optional<TableName> table() {
    return Optional.of(change.name());
  }

  @Override
  public Optional<Path> baseFolder() {
    return author.baseFolder();
  }

  @Override
  public List<Statement> statements() {
    return Stream.concat(Stream.of(written), change.checks().statements().stream()).toList();
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    Optional<Statement> query =
        change.statement() instanceof ViewStatement.Create create
            ? Optional.of(create.query())
            : Optional.empty();
    return reader.ofView(change.name(), query, change.checks().statements(), baseFolder());
  }

  @Override
  public void plan(LakehouseSession session, StatementPlanner planner) {
    change.plan(session, sessions.lakehouse());
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    return Ending.of(change.run(sessions, tracked.apply(author)));
  }
}
