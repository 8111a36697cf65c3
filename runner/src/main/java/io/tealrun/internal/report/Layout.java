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

  /** How wide the boxes of each stage are. */
  private final int[] widths;

  /** Where each stage begins, and after the last, where the next would. */
  private final int[] starts;

  /**
   * Stages follow each other to the right, or downwards where that fits a page better. {@code
   * widths} are what each task's box needs.
   */
  static Layout of(Plan plan, List<Integer> widths) {
    var across = new Layout(plan, widths, false);
    if (across.size().x() <= PAGE_WIDTH) {
      return across;
    }
    var down = new Layout(plan, widths, true);
    return down.size().x() < across.size().x() ? down : across;
  }

  private Layout(Plan plan, List<Integer> needed, boolean downwards) {
    int widest = needed.stream().max(Integer::compare).orElse(0);
    this.downwards = downwards;
    this.layers = new Layers(plan, (downwards ? widest : BOX_HEIGHT) + BOX_GAP);
    this.widths = new int[layers.stages()];
    // Arrows that are many, or go far sideways, need a wider gap to be told apart.
    int[] arrows = new int[layers.stages()];
    int[] sideways = new int[layers.stages()];
    for (int task = 0; task < plan.tasks().size(); task++) {
      int stage = layers.box(task).stage;
      widths[stage] = downwards ? widest : Math.max(widths[stage], needed.get(task));
      for (Slot from : route(task)) {
        arrows[from.stage] += from.next.size();
        from.next.forEach(
            to ->
                sideways[from.stage] =
                    Math.max(sideways[from.stage], Math.abs(to.centre() - from.centre())));
      }
    }
    this.starts = new int[layers.stages() + 1];
    starts[0] = MARGIN;
    for (int stage = 0; stage < layers.stages(); stage++) {
      starts[stage + 1] = end(stage) + Math.min(30 + 2 * arrows[stage] + sideways[stage] / 10, 260);
    }
  }

  Point size() {
    return point(
        (layers.stages() == 0 ? 0 : end(layers.stages() - 1)) + MARGIN, layers.breadth() + MARGIN);
  }

  /** The top left of a task's box. */
  Point corner(int task) {
    Slot box = layers.box(task);
    return point(starts[box.stage], box.centre() - (downwards ? width(task) : BOX_HEIGHT) / 2);
  }

  int width(int task) {
    return widths[layers.box(task).stage];
  }

  /** The lines that leave a task, as SVG path data. They bend only between stages. */
  String lines(int task) {
    var path = new StringBuilder();
    for (Slot from : route(task)) {
      int start = end(from.stage);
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
          path.append("L" + point(end(to.stage), to.centre()));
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

  private int end(int stage) {
    return starts[stage] + (downwards ? BOX_HEIGHT : widths[stage]);
  }

  private Point point(int along, int sideways) {
    int across = sideways + MARGIN / 2;
    return downwards ? new Point(across, along) : new Point(along, across);
  }
}
