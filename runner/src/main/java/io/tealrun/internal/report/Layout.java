package io.tealrun.internal.report;

import io.tealrun.Plan;
import io.tealrun.internal.report.Layers.Slot;
import java.util.ArrayList;
import java.util.List;

/** Where a plan's boxes and arrows go, in pixels. */
final class Layout {
  static final int BOX_HEIGHT = 40;
  private static final int MARGIN = 6;
  private static final int BOX_GAP = 10;
  private static final int ARROW_HEAD = 7;
  private static final int PAGE_WIDTH = 1300;

  record Point(int x, int y) {
    @Override
    public String toString() {
      return x + " " + y;
    }
  }

  private final boolean downwards;
  private final Layers layers;
  private final int boxWidth;
  private final int boxLength;

  /** Where each stage begins, and after the last, where the next would. */
  private final int[] starts;

  /** Stages follow each other to the right, or downwards where that fits a page better. */
  static Layout of(Plan plan, int boxWidth) {
    var across = new Layout(plan, boxWidth, false);
    if (across.size().x() <= PAGE_WIDTH) {
      return across;
    }
    var down = new Layout(plan, boxWidth, true);
    return down.size().x() < across.size().x() ? down : across;
  }

  private Layout(Plan plan, int boxWidth, boolean downwards) {
    this.downwards = downwards;
    this.boxWidth = boxWidth;
    this.boxLength = downwards ? BOX_HEIGHT : boxWidth;
    this.layers = new Layers(plan, (downwards ? boxWidth : BOX_HEIGHT) + BOX_GAP);
    // Arrows that go far sideways need a wider gap to be told apart.
    int[] sideways = new int[layers.stages()];
    for (int task = 0; task < plan.tasks().size(); task++) {
      for (Slot from : route(task)) {
        from.next.forEach(
            to ->
                sideways[from.stage] =
                    Math.max(sideways[from.stage], Math.abs(to.centre() - from.centre())));
      }
    }
    this.starts = new int[layers.stages() + 1];
    starts[0] = MARGIN;
    for (int stage = 0; stage < layers.stages(); stage++) {
      starts[stage + 1] = starts[stage] + boxLength + Math.min(32 + sideways[stage] / 4, 240);
    }
  }

  Point size() {
    return point(
        (layers.stages() == 0 ? 0 : starts[layers.stages() - 1] + boxLength) + MARGIN,
        layers.breadth() + MARGIN);
  }

  /** The top left of a task's box. */
  Point corner(int task) {
    Slot box = layers.box(task);
    return point(starts[box.stage], box.centre() - (downwards ? boxWidth : BOX_HEIGHT) / 2);
  }

  /** The lines that leave a task, as SVG path data. They bend only between stages. */
  String lines(int task) {
    var path = new StringBuilder();
    for (Slot from : route(task)) {
      int start = starts[from.stage] + boxLength;
      int end = starts[from.stage + 1] - ARROW_HEAD;
      int middle = (start + end) / 2;
      for (Slot to : from.next) {
        path.append(
            "M"
                + point(start, from.centre())
                + "C"
                + point(middle, from.centre())
                + " "
                + point(middle, to.centre())
                + " "
                + point(end, to.centre()));
        if (to.lane) {
          path.append("L" + point(starts[to.stage] + boxLength, to.centre()));
        }
      }
    }
    return path.toString();
  }

  /** The arrow head at a task's box, as SVG path data. */
  String arrowHead(int task) {
    Slot box = layers.box(task);
    int tip = starts[box.stage];
    return "M"
        + point(tip, box.centre())
        + "L"
        + point(tip - ARROW_HEAD, box.centre() - 4)
        + "L"
        + point(tip - ARROW_HEAD, box.centre() + 4)
        + "Z";
  }

  /** A task's box, and then its lanes. */
  private List<Slot> route(int task) {
    List<Slot> route = new ArrayList<>(List.of(layers.box(task)));
    for (int i = 0; i < route.size(); i++) {
      route.get(i).next.stream().filter(slot -> slot.lane).forEach(route::add);
    }
    return route;
  }

  private Point point(int along, int sideways) {
    int across = sideways + MARGIN / 2;
    return downwards ? new Point(across, along) : new Point(along, across);
  }
}
