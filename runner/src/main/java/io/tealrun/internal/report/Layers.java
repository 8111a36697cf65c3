package io.tealrun.internal.report;

import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Arranges each stage's tasks along a line, near those they are joined to, so that few arrows
 * cross. The arrows of a task that pass a stage share a lane there, which keeps them clear of its
 * boxes.
 */
final class Layers {
  private static final int LANE_BREADTH = 12;
  private static final int SWEEPS = 6;

  /** With more lanes than this, an arrow is left out if other arrows lead the same way. */
  private static final int CROWDED = 2_000;

  /** The room that a box or a lane takes in its stage. */
  static final class Slot {
    final int stage;
    final boolean lane;
    final List<Slot> next = new ArrayList<>();
    private final List<Slot> previous = new ArrayList<>();
    private final int breadth;
    private double centre;

    private Slot(int stage, boolean lane, int breadth) {
      this.stage = stage;
      this.lane = lane;
      this.breadth = breadth;
    }

    int centre() {
      return (int) Math.round(centre);
    }

    private void leadTo(Slot other) {
      next.add(other);
      other.previous.add(this);
    }
  }

  private final List<List<Slot>> stages = new ArrayList<>();
  private final List<Slot> boxes = new ArrayList<>();
  private final int breadth;

  /** {@code boxBreadth} includes the space between two boxes. */
  Layers(Plan plan, int boxBreadth) {
    plan.tasks().forEach(task -> boxes.add(add(new Slot(task.stage(), false, boxBreadth))));
    join(
        lanesNeeded(plan) > CROWDED
            ? withoutShortcuts(plan)
            : plan.tasks().stream().map(PlannedTask::after).toList());
    breadth =
        stages.stream()
            .mapToInt(stage -> stage.stream().mapToInt(slot -> slot.breadth).sum())
            .max()
            .orElse(0);
    for (List<Slot> stage : stages) {
      stage.forEach(slot -> slot.centre = breadth / 2.0);
      spread(stage);
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (int stage = stages.size() - 2; stage >= 0; stage--) {
        arrange(stages.get(stage), slot -> slot.next);
      }
      for (int stage = 1; stage < stages.size(); stage++) {
        arrange(stages.get(stage), slot -> slot.previous);
      }
    }
  }

  Slot box(int position) {
    return boxes.get(position);
  }

  int stages() {
    return stages.size();
  }

  int breadth() {
    return breadth;
  }

  private Slot add(Slot slot) {
    while (stages.size() <= slot.stage) {
      stages.add(new ArrayList<>());
    }
    stages.get(slot.stage).add(slot);
    return slot;
  }

  private void join(List<List<Integer>> after) {
    List<List<Slot>> routes =
        boxes.stream().<List<Slot>>map(box -> new ArrayList<>(List.of(box))).toList();
    for (int task = 0; task < boxes.size(); task++) {
      Slot box = boxes.get(task);
      for (int earlier : after.get(task)) {
        List<Slot> route = routes.get(earlier);
        int first = route.get(0).stage;
        while (first + route.size() < box.stage) {
          Slot lane = add(new Slot(first + route.size(), true, LANE_BREADTH));
          route.get(route.size() - 1).leadTo(lane);
          route.add(lane);
        }
        route.get(box.stage - first - 1).leadTo(box);
      }
    }
  }

  private static long lanesNeeded(Plan plan) {
    Map<Integer, Integer> longest = new HashMap<>();
    for (PlannedTask task : plan.tasks()) {
      task.after()
          .forEach(
              earlier ->
                  longest.merge(
                      earlier, task.stage() - plan.tasks().get(earlier).stage() - 1, Math::max));
    }
    return longest.values().stream().mapToLong(Integer::longValue).sum();
  }

  private static List<List<Integer>> withoutShortcuts(Plan plan) {
    List<BitSet> ancestors = new ArrayList<>();
    List<List<Integer>> after = new ArrayList<>();
    for (PlannedTask task : plan.tasks()) {
      var reached = new BitSet();
      task.after().forEach(earlier -> reached.or(ancestors.get(earlier)));
      after.add(task.after().stream().filter(earlier -> !reached.get(earlier)).toList());
      task.after().forEach(reached::set);
      ancestors.add(reached);
    }
    return after;
  }

  private void arrange(List<Slot> stage, Function<Slot, List<Slot>> neighbours) {
    for (Slot slot : stage) {
      slot.centre =
          neighbours.apply(slot).stream()
              .mapToDouble(other -> other.centre)
              .average()
              .orElse(slot.centre);
    }
    stage.sort(Comparator.comparingDouble(slot -> slot.centre));
    spread(stage);
  }

  /** Moves slots as little as it takes for none to overlap, by pooling those that do. */
  private void spread(List<Slot> stage) {
    Deque<Pool> pools = new ArrayDeque<>();
    int taken = 0;
    for (Slot slot : stage) {
      var pool = new Pool(1, slot.centre - slot.breadth / 2.0 - taken);
      while (!pools.isEmpty() && pools.getLast().shift() > pool.shift()) {
        pool = pools.removeLast().with(pool);
      }
      pools.addLast(pool);
      taken += slot.breadth;
    }
    int spare = breadth - taken;
    int start = 0;
    Iterator<Slot> slots = stage.iterator();
    for (Pool pool : pools) {
      for (int i = 0; i < pool.size(); i++) {
        Slot slot = slots.next();
        slot.centre = Math.max(0, Math.min(spare, pool.shift())) + start + slot.breadth / 2.0;
        start += slot.breadth;
      }
    }
  }

  /** Slots that touch, and how far on average they would like to be from a tight packing. */
  private record Pool(int size, double shift) {
    Pool with(Pool other) {
      return new Pool(
          size + other.size, (shift * size + other.shift * other.size) / (size + other.size));
    }
  }
}
