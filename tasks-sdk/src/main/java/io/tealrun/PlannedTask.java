package io.tealrun;

import java.util.List;
import java.util.Optional;

/**
 * One task of a {@link Plan}.
 *
 * @param kind as the pipeline file calls it, such as {@code sql} or {@code java}
 * @param table the table it writes, as {@code schema.table}
 * @param reads the lakehouse tables it reads
 * @param after the positions in the plan of the tasks that it waits for directly
 * @param stage counted from 0
 * @param barrier why no other task may run beside it, if so
 * @param sql its statements, with parameters substituted
 */
public record PlannedTask(
    String name,
    String kind,
    Optional<String> table,
    Optional<WriteOptions> options,
    List<String> reads,
    List<Integer> after,
    int stage,
    Optional<String> barrier,
    List<String> sql,
    List<Finding> findings) {
  public PlannedTask {
    reads = List.copyOf(reads);
    after = List.copyOf(after);
    sql = List.copyOf(sql);
    findings = List.copyOf(findings);
  }
}
