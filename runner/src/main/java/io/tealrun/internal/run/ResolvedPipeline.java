package io.tealrun.internal.run;

import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskGraph;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.result.ImmutablePlan;
import io.tealrun.internal.result.ImmutablePlannedTask;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.WriteRequest;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline's steps, with what each touches and waits for. */
record ResolvedPipeline(List<Step> steps, List<TaskLineage> lineages, TaskGraph graph) {
  static ResolvedPipeline of(List<Step> steps, Sessions sessions) {
    PipelineChecks.checkBatches(steps);
    try (var reader = new LineageAnalyzer(sessions)) {
      List<TaskLineage> lineages = steps.stream().map(step -> step.lineage(reader)).toList();
      return new ResolvedPipeline(steps, lineages, new TaskGraph(lineages));
    }
  }

  /** The step, and all whose results it may use. */
  BitSet upstreamOf(int position) {
    var step = new BitSet();
    step.set(position);
    return graph.upstream(step);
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
        step.request().map(WriteRequest::options),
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
