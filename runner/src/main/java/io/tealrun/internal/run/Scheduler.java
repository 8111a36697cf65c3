package io.tealrun.internal.run;

import io.tealrun.internal.lineage.TaskGraph;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Starts each task once those that it waits for are done, earliest listed first. */
final class Scheduler {
  private final int parallelism;
  private final int[] waitingFor;
  private final Map<Integer, List<Integer>> dependants = new HashMap<>();
  private final Queue<Integer> ready = new PriorityQueue<>();
  private int inProgress;
  private boolean stopped;

  Scheduler(TaskGraph graph, int tasks, int parallelism) {
    this.parallelism = Math.min(parallelism, tasks);
    this.waitingFor = new int[tasks];
    for (int task = 0; task < tasks; task++) {
      waitingFor[task] = graph.after(task).size();
      for (int earlier : graph.after(task)) {
        dependants.computeIfAbsent(earlier, unused -> new ArrayList<>()).add(task);
      }
      if (waitingFor[task] == 0) {
        ready.add(task);
      }
    }
  }

  /**
   * Once {@code work} answers false nothing new starts. Returns when all that started has ended.
   */
  void run(IntPredicate work) {
    try {
      Parallel.forEach(
          IntStream.range(0, parallelism).boxed().toList(), parallelism, worker -> drain(work));
    } catch (IOException interrupted) {
      // Each task that was running has reported its own cancellation.
    }
  }

  private void drain(IntPredicate work) {
    for (OptionalInt task = next(); task.isPresent(); task = next()) {
      boolean goOn = false;
      try {
        goOn = work.test(task.getAsInt());
      } finally {
        ended(task.getAsInt(), goOn);
      }
    }
  }

  /** An interrupt is passed on to the next task, so that a cancelled run never looks complete. */
  private synchronized OptionalInt next() {
    boolean interrupted = false;
    while (!stopped && ready.isEmpty() && inProgress > 0) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (stopped || ready.isEmpty()) {
      return OptionalInt.empty();
    }
    inProgress++;
    return OptionalInt.of(ready.remove());
  }

  private synchronized void ended(int task, boolean goOn) {
    inProgress--;
    stopped |= !goOn;
    for (int dependant : dependants.getOrDefault(task, List.of())) {
      if (--waitingFor[dependant] == 0) {
        ready.add(dependant);
      }
    }
    notifyAll();
  }
}
