package io.tealrun;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a pipeline's tasks read and write, and the order that follows from it. Immutable. */
public interface Plan {
  List<PlannedTask> tasks();

  /** Sets of tasks that can run at the same time, each once the sets before it are done. */
  default List<List<PlannedTask>> stages() {
    return List.copyOf(
        tasks().stream()
            .collect(groupingBy(PlannedTask::stage, TreeMap::new, Collectors.toUnmodifiableList()))
            .values());
  }

  /** Whether no task was found to be sure to fail. */
  default boolean sound() {
    return tasks().stream()
        .flatMap(task -> task.findings().stream())
        .noneMatch(finding -> finding.kind() == Finding.Kind.ERROR);
  }
}
