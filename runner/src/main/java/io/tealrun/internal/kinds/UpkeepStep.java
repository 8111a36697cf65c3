package io.tealrun.internal.kinds;

import static java.util.stream.Collectors.joining;

import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.VacuumOptions;
import io.tealrun.internal.catalog.Draft;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.maintenance.Maintenance;
import io.tealrun.internal.maintenance.TablePattern;
import io.tealrun.internal.maintenance.Upkeep;
import io.tealrun.internal.run.Progress;
import io.tealrun.internal.run.StatementPlanner;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.run.TaskResolver;
import io.tealrun.internal.sql.Quote;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.UpkeepStatement;
import io.tealrun.internal.util.Secrets;
import io.tealrun.internal.write.Author;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A step that vacuums or optimizes tables. It changes no row, so a resumed run may repeat it. */
record UpkeepStep(
    Task task,
    String kind,
    TablePattern tables,
    UpkeepStatement clauses,
    Sessions sessions,
    Author author,
    Progress progress)
    implements Step {
  static UpkeepStep of(String kind, String tables, UpkeepStatement clauses, TaskResolver resolver) {
    Sessions sessions = resolver.sessions();
    Task named = resolver.part(kind);
    return new UpkeepStep(
        named,
        kind,
        TablePattern.parse(tables, sessions.lakehouse().schema()),
        clauses,
        sessions,
        resolver.author(named),
        resolver.progress());
  }

  @Override
  public Optional<TableName> table() {
    return tables.table();
  }

  /** The statement that does the same to its one table. */
  @Override
  public List<Statement> statements() {
    return table().stream()
        .map(
            table ->
                new Statement(
                    name(),
                    1,
                    sql(table.parts().stream().map(Quote::identifier).collect(joining(".")))))
        .toList();
  }

  private String sql(String target) {
    if (clauses instanceof UpkeepStatement.Vacuum vacuum) {
      VacuumOptions options = vacuum.options();
      String shortened = options.allowsShortRetention() ? " ALLOW SHORT RETENTION" : "";
      return "VACUUM "
          + target
          + options
              .retention()
              .map(time -> " RETAIN " + time.toHours() + " HOURS" + shortened)
              .orElse("")
          + (options.isDryRun() ? " DRY RUN" : "")
          + (options.erasesHistory() ? " ERASE HISTORY" : "");
    }
    List<String> sortBy = ((UpkeepStatement.Optimize) clauses).sortBy();
    return "OPTIMIZE "
        + target
        + (sortBy.isEmpty()
            ? ""
            : sortBy.stream().map(Quote::identifier).collect(joining(", ", " SORT BY (", ")")));
  }

  @Override
  public TaskLineage lineage(LineageAnalyzer reader) {
    return table()
        .map(table -> reader.ofChange(statements().get(0).parsed(), table))
        .orElseGet(() -> TaskLineage.opaque(TaskLineage.KEEPS_TABLES));
  }

  @Override
  public String definition() {
    return sql(tables.text());
  }

  @Override
  public void plan(LakehouseSession session, StatementPlanner planner) {
    table()
        .ifPresent(
            table ->
                new UpkeepCommand(table, statements().get(0).parsed(), clauses)
                    .plan(session, session.connectionCatalog()));
  }

  @Override
  public Ending run(UnaryOperator<Author> tracked) {
    Author supervised = tracked.apply(author);
    tables.requireIn(sessions.lakehouse());
    Draft draft = sessions.lakehouse().draft().orElse(null);
    if (draft == null) {
      return Ending.of(TaskResult.Status.SUCCEEDED, work(supervised));
    } else if (draft.isDry()) {
      return Ending.of(TaskResult.Status.SKIPPED, "a dry run does not " + kind);
    }
    draft.stageUpkeep(supervised.step(), () -> work(supervised));
    return Ending.of(TaskResult.Status.SUCCEEDED, "it " + kind + "s once the run is published");
  }

  private String work(Author supervised) {
    var upkeep =
        new Upkeep(
            new Maintenance(sessions, supervised),
            clauses,
            line -> progress.tell(listener -> listener.message(task, Secrets.mask(line))));
    return upkeep.run(tables);
  }
}
