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
  private final Map<Integer, SiblingWindow> windows = new HashMap<>();
  private int inProgress;
  private boolean stopped;

  Scheduler(TaskGraph graph, int tasks, int parallelism) {
    this.parallelism = Math.min(parallelism, tasks);
    this.waitingFor = new int[tasks];
    if (parallelism > 1) {
      graph.siblings().forEach(this::hold);
    }
    for (int task = 0; task < tasks; task++) {
      waitingFor[task] += graph.after(task).size();
      for (int earlier : graph.after(task)) {
        dependants.computeIfAbsent(earlier, unused -> new ArrayList<>()).add(task);
      }
      if (waitingFor[task] == 0) {
        ready.add(task);
      }
    }
  }

  private void hold(TaskGraph.Siblings siblings) {
    var window = new SiblingWindow(siblings, this::release);
    siblings.tasks().forEach(task -> windows.put(task, window));
    siblings.tasks().stream().skip(1).forEach(task -> waitingFor[task]++);
  }

  private void release(int task) {
    if (--waitingFor[task] == 0) {
      ready.add(task);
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
    int task = ready.remove();
    SiblingWindow window = windows.get(task);
    if (window != null) {
      window.advance();
      notifyAll();
    }
    inProgress++;
    return OptionalInt.of(task);
  }

  private synchronized void ended(int task, boolean goOn) {
    inProgress--;
    stopped |= !goOn;
    dependants.getOrDefault(task, List.of()).forEach(this::release);
    SiblingWindow window = windows.get(task);
    if (window != null && !stopped) {
      window.ended(task);
    }
    notifyAll();
  }
}
