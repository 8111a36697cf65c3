package io.tealrun.internal.result;

import io.tealrun.Finding;
import io.tealrun.PlannedTask;
import io.tealrun.WriteOptions;
import io.tealrun.internal.util.Secrets;
import java.util.List;
import java.util.Optional;

/** The values of a {@link PlannedTask}, with secrets masked, since plans are made to be shown. */
public record ImmutablePlannedTask(
    String name,
    String kind,
    Optional<String> table,
    Optional<WriteOptions> options,
    List<String> reads,
    List<Integer> after,
    int stage,
    Optional<String> barrier,
    List<String> sql,
    List<Finding> findings)
    implements PlannedTask {
  public ImmutablePlannedTask {
    after = List.copyOf(after);
    options = options.map(stated -> stated.withText(Secrets::mask));
    barrier = barrier.map(Secrets::mask);
    reads = reads.stream().map(Secrets::mask).toList();
    sql = sql.stream().map(Secrets::mask).toList();
    findings =
        findings.stream()
            .map(finding -> new Finding(finding.kind(), Secrets.mask(finding.message())))
            .toList();
  }

  /** The same task, with what checking it found. */
  public static PlannedTask withFindings(PlannedTask task, List<Finding> found) {
    return new ImmutablePlannedTask(
        task.name(),
        task.kind(),
        task.table(),
        task.options(),
        task.reads(),
        task.after(),
        task.stage(),
        task.barrier(),
        task.sql(),
        found);
  }
}
