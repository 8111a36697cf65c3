package io.tealrun.internal.run;

import io.tealrun.internal.lineage.TaskGraph;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * Lets disjoint writes of one table start in listed order, and no further ahead of the earliest
 * unfinished one than is safe.
 */
final class SiblingWindow {
  private final TaskGraph.Siblings siblings;
  private final IntConsumer release;
  private final Set<Integer> ended = new HashSet<>();
  private int earliest;
  private int released = 1;
  private boolean overlap;

  /** All but the first are held until they are given to {@code release}. */
  SiblingWindow(TaskGraph.Siblings siblings, IntConsumer release) {
    this.siblings = siblings;
    this.release = release;
  }

  void ended(int task) {
    ended.add(task);
    while (earliest < siblings.tasks().size() && ended.remove(siblings.tasks().get(earliest))) {
      earliest++;
    }
    advance();
  }

  /**
   * To be called once one of them has started, since earlier tasks may change the table until then.
   */
  void advance() {
    int count = siblings.tasks().size();
    overlap = overlap || (released < count && siblings.mayOverlap().getAsBoolean());
    while (released < count && released - earliest < (overlap ? siblings.width() : 1)) {
      release.accept(siblings.tasks().get(released++));
    }
  }
}
