package io.tealrun.internal.run;

import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.lineage.LineageAnalyzer;
import io.tealrun.internal.lineage.TaskGraph;
import io.tealrun.internal.lineage.TaskLineage;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.WriteRequest;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline's steps, with what each touches and waits for. */
record ResolvedPipeline(List<Step> steps, List<TaskLineage> footprints, TaskGraph graph) {
  static ResolvedPipeline of(List<Step> steps, Sessions sessions) {
    try (var reader = new LineageAnalyzer(sessions)) {
      List<TaskLineage> footprints = steps.stream().map(step -> step.footprint(reader)).toList();
      return new ResolvedPipeline(steps, footprints, new TaskGraph(footprints));
    }
  }

  /** The plan, before any check against the lakehouse. */
  Plan plan() {
    return new Plan(IntStream.range(0, steps.size()).mapToObj(this::planned).toList());
  }

  private PlannedTask planned(int position) {
    Step step = steps.get(position);
    TaskLineage footprint = footprints.get(position);
    return new PlannedTask(
        step.name(),
        step.kind(),
        step.table().map(TableName::toString),
        step.request().map(WriteRequest::options),
        footprint.reads().stream().map(TableName::toString).sorted().toList(),
        graph.after(position),
        graph.stage(position),
        footprint.unknown(),
        Stream.concat(
                step.fetches().stream().map(source -> source.replaceAll("(?m)^", "-- ")),
                step.statements().stream().map(Statement::text))
            .toList(),
        List.of());
  }
}
