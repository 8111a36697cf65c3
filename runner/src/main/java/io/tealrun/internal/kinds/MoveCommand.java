package io.tealrun.internal.kinds;

import io.tealrun.QueryException;
import io.tealrun.Task;
import io.tealrun.TaskResult;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.StatementRules;
import io.tealrun.internal.catalog.StoredViews;
import io.tealrun.internal.catalog.TableListing;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.maintenance.TableMover;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.StatementPlanner;
import io.tealrun.internal.run.Step;
import io.tealrun.internal.run.TableCommand;
import io.tealrun.internal.sql.MoveStatement;
import io.tealrun.internal.sql.MoveStatement.Kind;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.QuarantineOutbox;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A statement that drops, renames or brings back a table.
 *
 * @param table the new name if it renames, and otherwise {@code name}
 */
record MoveCommand(ParsedStatement parsed, MoveStatement move, TableName name, TableName table)
    implements ScriptPart.Command {
  @Override
  public Optional<TableName> vacates() {
    return move.kind() == Kind.UNDROP ? Optional.empty() : Optional.of(name);
  }

  /** Not the table's own name, so that selecting the table never drops it. */
  @Override
  public Optional<String> stepName() {
    return Optional.of(StatementStep.name(parsed.keyword(), move.name()));
  }

  @Override
  public KeptRows run(Sessions sessions, Author author) {
    execute(sessions, author);
    return KeptRows.NONE;
  }

  /** False if there was nothing to do. */
  private boolean execute(Sessions sessions, Author author) {
    if (move.kind() != Kind.UNDROP && TableCommand.isForDuckDb(parsed, sessions)) {
      new Queries(sessions, author).result(List.of(parsed));
      return true;
    }
    Lakehouse lakehouse = sessions.lakehouse();
    if (lakehouse.draft().isPresent()) {
      throw new QueryException(whyUnstageable());
    }
    refuseViews(
        view -> new StoredViews(lakehouse).current(view).isPresent(),
        () -> lakehouse.table(name).exists());
    var mover = new TableMover(lakehouse, author.supervisor().beforeChange(table, author));
    if (move.kind() == Kind.UNDROP) {
      mover.undrop(name);
      return true;
    }
    new QuarantineOutbox(sessions, name, author).deliver();
    boolean moved = move.kind() == Kind.DROP ? mover.drop(name) : mover.rename(name, table);
    if (!moved && !move.ifExists()) {
      throw absent(lakehouse);
    }
    return moved;
  }

  private String whyUnstageable() {
    return parsed.statement().place()
        + ": A table cannot be dropped, renamed or brought back in a dry run or with publish: at_end, as its folder moves at once. Use CREATE OR REPLACE TABLE or a TEMP table, or give this statement a run of its own.";
  }

  /** IF EXISTS does not pass over a view, which the statement would seem to have moved. */
  private void refuseViews(Predicate<TableName> isView, BooleanSupplier tableExists) {
    if (move.kind() != Kind.UNDROP && !tableExists.getAsBoolean()) {
      if (isView.test(name)) {
        throw StatementRules.refusal(
            parsed,
            "%s is a view, not a table. Say DROP VIEW %s%s."
                .formatted(
                    name,
                    name,
                    move.kind() == Kind.DROP ? "" : ", and create it under the new name"));
      }
    } else if (move.kind() != Kind.DROP && isView.test(table)) {
      throw StatementRules.refusal(
          parsed, "%s is a view. Free its name first, with DROP VIEW %s.".formatted(table, table));
    }
  }

  private TealrunException absent(Lakehouse lakehouse) {
    TealrunException error = new TableListing(lakehouse).noSuchTable(name);
    return error.withMessage(parsed.statement().place() + ": " + error.getMessage(), null);
  }

  private void plan(LakehouseSession session, Lakehouse lakehouse) {
    refuseViews(
        view -> session.snapshots().view(view).isPresent(),
        () -> session.snapshots().definition(name).isPresent());
    Catalog catalog = session.connectionCatalog();
    Optional<TableDefinition> moving =
        move.kind() == Kind.UNDROP
            ? Optional.of(dropped(catalog, lakehouse))
            : session.snapshots().definition(name);
    if (moving.isEmpty()) {
      if (!move.ifExists()) {
        throw absent(lakehouse);
      }
      return;
    } else if (move.kind() != Kind.DROP && session.snapshots().definition(table).isPresent()) {
      throw StatementRules.refusal(
          parsed, "Table " + table + " exists by then. Drop or rename that one first.");
    }
    vacates().ifPresent(old -> catalog.vacate(old, moving.filter(any -> move.kind() == Kind.DROP)));
    if (move.kind() != Kind.DROP) {
      catalog.foresee(table, moving.get());
    }
  }

  private TableDefinition dropped(Catalog catalog, Lakehouse lakehouse) {
    return catalog
        .foreseenDrop(name)
        .or(
            () ->
                lakehouse
                    .dropped(name)
                    .latest(name)
                    .flatMap(dropped -> dropped.table().latest())
                    .map(TableSnapshot::definition))
        .orElseThrow(() -> TableMover.noneDropped(name));
  }

  @Override
  public Step step(Task task, Sessions sessions, Author author) {
    return new MoveStep(task, this, sessions, author);
  }

  /** It gives no statements, as DuckDB runs none, and could not parse them all. */
  private record MoveStep(Task task, MoveCommand command, Sessions sessions, Author author)
      implements Step {
    @Override
    public String kind() {
      return "sql";
    }

    @Override
    public Optional<TableName> table() {
      return Optional.of(command.table);
    }

    @Override
    public TaskLineage lineage(LineageAnalyzer reader) {
      Optional<String> why = Optional.of(TaskLineage.MOVES_TABLE);
      Set<TableName> reads = command.move.kind() == Kind.UNDROP ? Set.of() : Set.of(command.name);
      return new TaskLineage(reads, table(), why, List.of(), why, List.of());
    }

    @Override
    public String definition() {
      return command.parsed.statement().text();
    }

    @Override
    public Optional<String> whyUnstageable() {
      return Optional.of(command.whyUnstageable());
    }

    @Override
    public Optional<String> sourceCode() {
      return Optional.of(definition());
    }

    @Override
    public void plan(LakehouseSession session, StatementPlanner planner) {
      command.plan(session, sessions.lakehouse());
    }

    @Override
    public Ending run(UnaryOperator<Author> tracked) {
      return command.execute(sessions, tracked.apply(author))
          ? Ending.of(TaskResult.Status.SUCCEEDED)
          : Ending.of(TaskResult.Status.SKIPPED, "there is no such table");
    }
  }
}
