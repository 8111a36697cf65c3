package io.tealrun.internal.run;

import io.tealrun.Finding;
import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import io.tealrun.TealrunException;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.DeltaTable;
import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.TableDefinition;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.duckdb.Database;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.files.NoFilesException;
import io.tealrun.internal.lineage.PlanLimits;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.result.ImmutablePlan;
import io.tealrun.internal.result.ImmutablePlannedTask;
import io.tealrun.internal.write.QuarantineOutbox;
import io.tealrun.internal.write.QueryWrite;
import io.tealrun.internal.write.WriteRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks each step against the tables as earlier steps will leave them. It works in a DuckDB of its
 * own, where tables have no rows. A failure is an error only if nothing unforeseeable could put it
 * right.
 */
final class PlanChecker {
  private static final Pattern WRONG_NAME =
      Pattern.compile(
          "Referenced column|does not have a column|Table \\S+ does not exist|has no column|is not a column");
  private static final Pattern MISSING_DEFINITION = Pattern.compile("(Function|Type) with name");

  private final Sessions sessions;
  private final Catalog catalog;

  /** Tables whose columns cannot be foreseen, each with the task that writes it. */
  private final Map<TableName, String> unforeseen = new HashMap<>();

  /** Quarantine tables, to which bad rows may add columns. */
  private final Set<TableName> quarantines = new HashSet<>();

  /** Tables that have been overwritten since {@link #lastUnknownChange}. */
  private final Set<TableName> settled = new HashSet<>();

  /** The last thing that may have changed any table, file or definition. */
  private Optional<String> lastUnknownChange;

  /** The last export, whose files may be absent or out of date until it has run. */
  private Optional<String> lastExport = Optional.empty();

  private boolean valuesMissing;

  private PlanChecker(Sessions sessions, boolean connectionHasState) {
    this.sessions = sessions;
    this.catalog = sessions.catalog();
    this.lastUnknownChange =
        connectionHasState ? Optional.of("SQL run earlier on this connection") : Optional.empty();
    this.valuesMissing = connectionHasState;
  }

  static Plan of(ResolvedPipeline pipeline, Sessions real) {
    Sessions sessions = real.forPlan();
    try (Database database = sessions.database();
        Session parser = database.session()) {
      var check = new PlanChecker(sessions, hasState(real));
      List<PlannedTask> tasks = new ArrayList<>();
      List<Map<Integer, String>> warnings =
          List.of(PipelineChecks.lostWrites(pipeline), PipelineChecks.earlyReads(pipeline));
      for (PlannedTask task : pipeline.plan().tasks()) {
        int position = tasks.size();
        List<Finding> findings =
            new ArrayList<>(
                check.findings(
                    pipeline.steps().get(position), pipeline.lineages().get(position), parser));
        pipeline
            .lineages()
            .get(position)
            .quarantine()
            .ifPresent(
                table ->
                    findings.add(
                        new Finding(Finding.Kind.NOTE, "Its bad rows go to " + table + ".")));
        for (Map<Integer, String> kind : warnings) {
          if (kind.containsKey(position)) {
            findings.add(new Finding(Finding.Kind.WARNING, kind.get(position)));
          }
        }
        tasks.add(ImmutablePlannedTask.withFindings(task, findings));
      }
      return new ImmutablePlan(tasks);
    }
  }

  /** Whether the connection holds what a plan lacks: tables, variables, types or databases. */
  private static boolean hasState(Sessions real) {
    try (Session session = real.database().session()) {
      return !session
          .strings(
              "SELECT table_name FROM duckdb_tables() WHERE database_name = 'memory'"
                  + " UNION ALL SELECT type_name FROM duckdb_types() WHERE NOT internal AND database_name = 'memory'"
                  + " UNION ALL SELECT database_name FROM duckdb_databases() WHERE NOT internal AND database_name <> 'memory' AND "
                  + Database.NOT_OWN_SQL)
          .isEmpty();
    }
  }

  private List<Finding> findings(Step step, TaskLineage lineage, Session parser) {
    Optional<Finding> obstacle =
        PlanLimits.syntaxError(parser, step.statements())
            .map(error -> new Finding(Finding.Kind.ERROR, error))
            .or(() -> whyUncheckable(step, lineage, parser).map(PlanChecker::unchecked));
    if (obstacle.isEmpty()) {
      var statements = new StatementPlanner(valuesMissing);
      try {
        return plan(step, statements);
      } catch (NoFilesException e) {
        obstacle =
            Optional.of(unchecked("it has nothing to read as things stand: " + e.getMessage()));
      } catch (TealrunException e) {
        String message = String.valueOf(e.getMessage());
        obstacle =
            Optional.of(
                doubt(step, lineage, statements, message)
                    .map(
                        why ->
                            unchecked(
                                "it fails as things stand, but depends on " + why + ": " + message))
                    .orElseGet(() -> new Finding(Finding.Kind.ERROR, message)));
      }
    }
    giveUpOn(step, lineage);
    return List.of(obstacle.get());
  }

  private Optional<String> whyUncheckable(Step step, TaskLineage lineage, Session parser) {
    if (!sessions.lakehouse().exists()) {
      return Optional.of("there is no lakehouse");
    } else if (step.fetches().isPresent()) {
      return Optional.of("its columns are not known until its source is read");
    }
    boolean moves = lineage.unknown().equals(Optional.of(TaskLineage.MOVES_TABLE));
    Stream<TableName> keptTarget =
        overwrites(step) || moves || step.changesView() ? Stream.empty() : step.table().stream();
    return lineage
        .unknown()
        .filter(
            why ->
                !moves && !why.equals(TaskLineage.SHARED) && !why.equals(TaskLineage.WRITES_FILES))
        .or(
            () ->
                Stream.concat(
                        lineage.reads().stream().sorted(Comparator.comparing(TableName::toString)),
                        keptTarget)
                    .filter(unforeseen::containsKey)
                    .findFirst()
                    .map(
                        table ->
                            "the columns of "
                                + table
                                + " are not known until "
                                + unforeseen.get(table)
                                + " has run"))
        .or(() -> PlanLimits.needForData(parser, step.statements(), lineage))
        .or(
            () ->
                step.statements().isEmpty() && !moves
                    ? Optional.of("its columns are not known until it runs")
                    : Optional.empty());
  }

  private List<Finding> plan(Step step, StatementPlanner statements) {
    if (step.request().isPresent()) {
      return planWrite(step.request().get(), statements);
    }
    try (LakehouseSession session = sessions.open(step.baseFolder())) {
      step.plan(session, statements);
    }
    if (step.changesView()) {
      step.table().ifPresent(unforeseen::remove);
    } else if (step.writesFiles()) {
      lastExport = Optional.of("the files that " + step.name() + " writes");
    } else {
      valuesMissing = statements.valuesMissing();
    }
    return List.of();
  }

  private List<Finding> planWrite(WriteRequest request, StatementPlanner statements) {
    QueryWrite write =
        QueryWrite.of(
            EmptiedTable.recreation(request, () -> asStored(request.table())).orElse(request));
    Optional<TableDefinition> planned =
        write.plan(sessions, (session, parsed) -> statements.plan(parsed, session, session::run));
    if (planned.isEmpty()) {
      QuarantineOutbox.tableOf(request)
          .ifPresent(table -> giveUpOnQuarantine(table, request.author().task()));
      return List.of(
          new Finding(
              Finding.Kind.NOTE, request.table() + " exists by then, so the task is skipped."));
    }
    TableDefinition outcome = planned.get();
    catalog.foresee(request.table(), outcome);
    unforeseen.remove(request.table());
    QuarantineOutbox.tableOf(request)
        .ifPresent(
            quarantine -> {
              new QuarantineOutbox(sessions, request.table(), request.author())
                  .planTable(write.queryColumns(), outcome)
                  .ifPresent(created -> catalog.foresee(quarantine, created));
              quarantines.add(quarantine);
            });
    if (write.replacesTable()) {
      settled.add(request.table());
    }
    return outcome.schema().fields().stream()
        .filter(field -> isLeftOutByFabric(field.type()))
        .map(
            field ->
                new Finding(
                    Finding.Kind.NOTE,
                    "Fabric's SQL endpoint leaves out column "
                        + field.name()
                        + ", of type "
                        + field.type().sql()
                        + "."))
        .toList();
  }

  /** Empty if an earlier step will have changed or moved the table. */
  private Optional<TableSnapshot> asStored(TableName table) {
    return catalog.foreseen(table).isPresent() || catalog.isVacated(table)
        ? Optional.empty()
        : sessions.lakehouse().table(table).latest();
  }

  private static boolean isLeftOutByFabric(DeltaType type) {
    return type == DeltaType.Primitive.TIMESTAMP_NTZ
        || type instanceof DeltaType.Struct
        || type instanceof DeltaType.ArrayOf
        || type instanceof DeltaType.MapOf;
  }

  /** What could make a step work in a run, though it failed here. */
  private Optional<String> doubt(
      Step step, TaskLineage lineage, StatementPlanner statements, String message) {
    boolean onSettledGround =
        step.request().isPresent()
            && lineage.files().isEmpty()
            && settled.containsAll(lineage.reads())
            && (overwrites(step) || step.table().filter(settled::contains).isPresent())
            && !MISSING_DEFINITION.matcher(message).find();
    if (lastUnknownChange.isPresent() && !onSettledGround) {
      return lastUnknownChange;
    } else if (lastExport.isPresent() && !lineage.files().isEmpty()) {
      return lastExport;
    } else if (lineage.reads().stream().anyMatch(quarantines::contains)) {
      return Optional.of("the columns that bad rows add to a quarantine table");
    } else if (statements.valuesMissing() && !WRONG_NAME.matcher(message).find()) {
      return Optional.of("the value of a variable");
    }
    // AT and three-part names go to storage, where a foreseen table is not yet.
    boolean goesToStorage =
        step.statements().stream()
            .flatMap(statement -> PlanLimits.readsFromStorage(sessions, statement).stream())
            .anyMatch(
                reference ->
                    sessions
                        .lakehouse()
                        .name(reference.name())
                        .flatMap(catalog::foreseen)
                        .isPresent());
    return goesToStorage ? Optional.of("a table that an earlier task writes") : Optional.empty();
  }

  /** Notes what later steps can no longer count on. */
  private void giveUpOn(Step step, TaskLineage lineage) {
    if (lineage.unknown().equals(Optional.of(TaskLineage.KEEPS_TABLES))) {
      return;
    }
    lineage.quarantine().ifPresent(table -> giveUpOnQuarantine(table, step.name()));
    if (lineage.unknown().isPresent() || (step.table().isEmpty() && step.statements().isEmpty())) {
      lastUnknownChange = Optional.of("what " + step.name() + " does");
      settled.clear();
    }
    if (step.changesView()) {
      step.table().ifPresent(view -> unforeseen.put(view, step.name()));
    }
    step.request()
        .filter(
            request ->
                overwrites(step) || request.options().mergeSchema() || !exists(request.table()))
        .ifPresent(request -> unforeseen.put(request.table(), step.name()));
  }

  private void giveUpOnQuarantine(TableName table, String task) {
    quarantines.add(table);
    if (!exists(table)) {
      unforeseen.put(table, task);
    }
  }

  private boolean exists(TableName table) {
    return catalog.foreseen(table).isPresent()
        || (!catalog.isVacated(table)
            && sessions.lakehouse().exists()
            && sessions
                .lakehouse()
                .name(table.parts())
                .map(sessions.lakehouse()::table)
                .filter(DeltaTable::exists)
                .isPresent());
  }

  private static boolean overwrites(Step step) {
    return step.request().filter(request -> QueryWrite.of(request).replacesTable()).isPresent();
  }

  private static Finding unchecked(String why) {
    return new Finding(Finding.Kind.UNCHECKED, why);
  }
}
