package io.tealrun.internal.run;

import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import io.tealrun.internal.catalog.CatalogEntry.AttachedDatabase;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.DisjointWrite;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskGraph;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.result.ImmutablePlan;
import io.tealrun.internal.result.ImmutablePlannedTask;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement.CreateObject;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.sql.TemporaryObjects;
import io.tealrun.internal.tasks.TaskFolder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pipeline's steps, with what each touches and waits for.
 *
 * @param listedBy as in {@link PipelineResolver.Steps}
 */
record ResolvedPipeline(
    List<Step> steps,
    List<TaskLineage> lineages,
    TaskGraph graph,
    Map<Integer, String> listedBy,
    TaskFolder folder) {
  static ResolvedPipeline of(List<Step> steps, Sessions sessions) {
    return of(new PipelineResolver.Steps(steps, Map.of(), Map.of(), TaskFolder.NONE), sessions);
  }

  static ResolvedPipeline of(PipelineResolver.Steps resolved, Sessions sessions) {
    List<Step> steps = resolved.all();

    try (var reader = new LineageAnalyzer(sessions)) {
      List<TaskLineage> lineages = steps.stream().map(step -> step.lineage(reader)).toList();
      LoopChecks.check(steps, lineages, resolved.turns());
      PipelineChecks.checkBatches(steps, lineages);
      PipelineChecks.checkNewFiles(steps);
      PipelineChecks.checkFormats(steps, sessions.database());
      Map<Integer, DisjointWrite> disjoint = new HashMap<>();
      resolved
          .turns()
          .forEach(
              (position, turn) ->
                  Slice.disjoint(
                          steps.get(position), lineages.get(position), turn, sessions.lakehouse())
                      .ifPresent(write -> disjoint.put(position, write)));
      return new ResolvedPipeline(
          steps,
          lineages,
          new TaskGraph(lineages, disjoint),
          resolved.listedBy(),
          resolved.folder());
    }
  }

  /** The step, and all whose results it may use. */
  BitSet upstreamOf(int position) {
    var step = new BitSet();
    step.set(position);
    return graph.upstream(step);
  }

  /** A warning for each object that its SQL seems to store, but that is temporary. */
  List<String> temporaryObjects(Sessions sessions) {
    var objects = new TemporaryObjects(sessions.catalog().all(AttachedDatabase.class).keySet());
    Set<Statement> shared = new HashSet<>();
    steps.stream().filter(Step::preparesSession).forEach(step -> shared.addAll(step.statements()));
    // A write step shows only its query, and not the schema that it writes to.
    Set<String> schemas = new HashSet<>();
    steps.forEach(step -> step.table().map(TableName::schema).ifPresent(schemas::add));
    shared.removeIf(
        statement ->
            statement.parsed() instanceof CreateObject create
                && create.type().equals("SCHEMA")
                && schemas.contains(Names.key(create.name())));
    List<Statement> all = steps.stream().flatMap(step -> step.statements().stream()).toList();
    List<String> warnings = new ArrayList<>(objects.inScript(all, shared::contains));
    steps.stream()
        .filter(step -> step.statements().size() > 1)
        .forEach(step -> warnings.addAll(objects.inTask(step.statements())));
    return warnings;
  }

  /** The plan, before any check against the lakehouse. */
  Plan plan() {
    return new ImmutablePlan(IntStream.range(0, steps.size()).mapToObj(this::planned).toList());
  }

  private PlannedTask planned(int position) {
    Step step = steps.get(position);
    TaskLineage lineage = lineages.get(position);
    return new ImmutablePlannedTask(
        step.name(),
        step.kind(),
        step.table().map(TableName::toString),
        step.options(),
        lineage.reads().stream().map(TableName::toString).sorted().toList(),
        graph.after(position),
        graph.stage(position),
        lineage.unknown(),
        Stream.concat(
                step.fetches().stream().map(source -> source.replaceAll("(?m)^", "-- ")),
                step.statements().stream().map(Statement::text))
            .toList(),
        List.of());
  }
}
