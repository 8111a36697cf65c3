package io.tealrun.internal.report;

import static io.tealrun.internal.util.Counts.count;

import io.tealrun.Plan;
import io.tealrun.PlannedTask;
import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Draws a plan or a run. */
public final class Svg {
  private static final int MOST_CELLS = 26;
  private static final double CELL_WIDTH = 7.3;
  private static final int PADDING = 10;

  private record Box(PlannedTask task, String caption, String styleClass, Optional<String> link) {
    int width() {
      int cells = Math.max(Words.cells(task.name()), Words.cells(caption));
      return (int) Math.ceil(Math.min(cells, MOST_CELLS) * CELL_WIDTH) + 2 * PADDING;
    }
  }

  private Svg() {}

  public static String of(Plan plan) {
    return draw(
            plan,
            plan.tasks().stream()
                .map(task -> new Box(task, caption(task), "planned", Optional.empty()))
                .toList())
        .toString();
  }

  /** Each box shows its task's status, and links to that task in the report. */
  static Markup of(RunResult run) {
    List<Box> boxes = new ArrayList<>();
    for (PlannedTask task : run.plan().tasks()) {
      TaskResult.Status status = run.tasks().get(boxes.size()).status();
      Optional<String> link = Optional.of("#task-" + boxes.size());
      boxes.add(new Box(task, Words.signed(status), Words.styleClass(status), link));
    }
    return draw(run.plan(), boxes);
  }

  /** Names the table only where the task's name does not. */
  private static String caption(PlannedTask task) {
    return Words.action(task)
        + task.table()
            .map(table -> table.substring(table.indexOf('.') + 1))
            .filter(table -> !task.name().endsWith(table))
            .map(table -> " → " + table)
            .orElse("");
  }

  private static Markup draw(Plan plan, List<Box> boxes) {
    Layout layout = Layout.of(plan, boxes.stream().map(Box::width).toList());
    Markup svg =
        new Markup()
            .add(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"tealrun\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {}\" aria-label=\"{} in {}\">",
                layout.size().x(),
                layout.size().y(),
                layout.size(),
                count(boxes.size(), "task"),
                count(plan.stages().size(), "stage"))
            .style("graph.css");
    for (int position = 0; position < boxes.size(); position++) {
      Box box = boxes.get(position);
      svg.add("<g class=\"task {}\">", box.styleClass());
      String lines = layout.lines(position);
      if (!lines.isEmpty()) {
        svg.add("<path class=\"line\" d=\"{}\"/>", lines);
      }
      if (!box.task().after().isEmpty()) {
        svg.add("<path class=\"head\" d=\"{}\"/>", layout.arrowHead(position));
      }
      svg.add(draw(box, layout.corner(position), layout.width(position))).add("</g>");
    }
    return svg.add("</svg>");
  }

  private static Markup draw(Box box, Layout.Point corner, int width) {
    var svg = new Markup();
    int left = corner.x() + PADDING;
    box.link().ifPresent(link -> svg.add("<a href=\"{}\">", link));
    svg.add("<title>{}</title>", tooltip(box.task()))
        .add(
            "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"6\"/>",
            corner.x(),
            corner.y(),
            width,
            Layout.BOX_HEIGHT)
        .add(
            "<text class=\"name\" x=\"{}\" y=\"{}\">{}</text>",
            left,
            corner.y() + 17,
            Words.cut(box.task().name(), MOST_CELLS))
        .add(
            "<text class=\"caption\" x=\"{}\" y=\"{}\">{}</text>",
            left,
            corner.y() + 32,
            Words.cut(box.caption(), MOST_CELLS));
    box.link().ifPresent(link -> svg.add("</a>"));
    return svg;
  }

  private static String tooltip(PlannedTask task) {
    return task.name()
        + "\n"
        + Words.action(task)
        + task.table().map(table -> " " + table).orElse("")
        + (task.reads().isEmpty() ? "" : "\nreads " + String.join(", ", task.reads()))
        + task.barrier().map(why -> "\nruns alone: " + why).orElse("");
  }
}
