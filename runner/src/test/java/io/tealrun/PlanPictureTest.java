package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import io.tealrun.internal.result.ImmutablePlan;
import io.tealrun.internal.result.ImmutablePlannedTask;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class PlanPictureTest {
  private static final String HOSTILE = "</title><script>\"&amp;{}\\";

  @Test
  void namesStayTextInSvg() throws Exception {
    Document svg = draw(new ImmutablePlan(List.of(task(HOSTILE + "\0\uD800", List.of(), 0))));

    assertThat(elements(svg, "script")).isEmpty();
    assertThat(elements(svg, "title").get(0).getTextContent())
        .startsWith(HOSTILE + "\uFFFD\uFFFD\n");
  }

  @Test
  void namesStayTextInDotAndMayRepeat() {
    assertThat(
            PlanPicture.dot(
                new ImmutablePlan(
                    List.of(task(HOSTILE, List.of(), 0), task(HOSTILE, List.of(0), 1)))))
        .contains("t1 [label=\"</title><script>\\\"&amp;amp;{}\\\\\\nsql\"];", "t0 -> t1;");
  }

  @Test
  void aLongNameIsCutInTheMiddleAndWholeInTheTooltip() throws Exception {
    String name = "revenue_by_customer_and_region_for_the_year_2024";
    Document svg =
        draw(
            new ImmutablePlan(
                List.of(task(name, List.of(), 0), task("😀".repeat(30), List.of(), 0))));

    assertThat(elements(svg, "text"))
        .map(Element::getTextContent)
        .contains("revenue_by_cu…he_year_2024", "😀".repeat(6) + "…" + "😀".repeat(6));
    assertThat(elements(svg, "title").get(0).getTextContent()).startsWith(name);
  }

  @Test
  void anEmptyPlanIsAnEmptyPicture() throws Exception {
    assertThat(boxes(draw(new ImmutablePlan(List.of())))).isEmpty();
  }

  @Test
  void boxesAreInViewAndNeitherTheyNorLinesCoverABox() throws Exception {
    for (int seed = 0; seed < 40; seed++) {
      var random = new Random(seed);
      Plan plan =
          plan(
              2 + seed,
              task ->
                  task == 0
                      ? List.of()
                      : random.ints(random.nextInt(4), 0, task).distinct().boxed().toList());
      Document svg = draw(plan);
      List<Rectangle2D> boxes = boxes(svg);
      Rectangle2D view = rectangle(svg.getDocumentElement());

      assertThat(boxes)
          .as("seed %d", seed)
          .hasSize(2 + seed)
          .allMatch(view::contains)
          .allMatch(box -> boxes.stream().filter(box::intersects).count() == 1);
      // A curve stays within the bounds of its ends.
      assertThat(lines(svg))
          .as("seed %d", seed)
          .noneMatch(
              line ->
                  boxes.stream()
                      .anyMatch(
                          box ->
                              box.intersects(line.getBounds2D())
                                  || inside(box).intersectsLine(line)));
    }
  }

  @Test
  void tasksAreReorderedSoThatLinesDoNotCross() throws Exception {
    List<Line2D> lines = lines(draw(plan(12, task -> task < 6 ? List.of() : List.of(11 - task))));

    assertThat(lines)
        .hasSize(6)
        .allMatch(line -> lines.stream().filter(line::intersectsLine).count() == 1);
  }

  @Test
  void aThousandTasksThatEachWaitForAllBeforeThemAreDrawnAsAChain() throws Exception {
    Document svg = draw(plan(1000, task -> IntStream.range(0, task).boxed().toList()));

    assertThat(boxes(svg)).hasSize(1000);
    assertThat(lines(svg)).hasSize(999);
  }

  private static Plan plan(int size, IntFunction<List<Integer>> waitsFor) {
    List<PlannedTask> tasks = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      List<Integer> after = waitsFor.apply(i);
      tasks.add(
          task(
              "task_number_" + i,
              after,
              after.stream().mapToInt(earlier -> tasks.get(earlier).stage() + 1).max().orElse(0)));
    }
    return new ImmutablePlan(tasks);
  }

  private static PlannedTask task(String name, List<Integer> after, int stage) {
    return new ImmutablePlannedTask(
        name,
        "sql",
        Optional.empty(),
        Optional.empty(),
        List.of(),
        after,
        stage,
        Optional.empty(),
        List.of(),
        List.of());
  }

  private static Document draw(Plan plan) throws Exception {
    return DocumentBuilderFactory.newDefaultInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(PlanPicture.svg(plan))));
  }

  private static List<Element> elements(Document svg, String tag) {
    NodeList nodes = svg.getElementsByTagName(tag);
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i)).toList();
  }

  private static List<Rectangle2D> boxes(Document svg) {
    return elements(svg, "rect").stream().map(PlanPictureTest::rectangle).toList();
  }

  private static Rectangle2D rectangle(Element element) {
    return new Rectangle2D.Double(
        number(element, "x"),
        number(element, "y"),
        number(element, "width"),
        number(element, "height"));
  }

  private static int number(Element element, String attribute) {
    return element.hasAttribute(attribute) ? Integer.parseInt(element.getAttribute(attribute)) : 0;
  }

  private static Rectangle2D inside(Rectangle2D box) {
    return new Rectangle2D.Double(
        box.getX() + 1, box.getY() + 1, box.getWidth() - 2, box.getHeight() - 2);
  }

  /** Each piece of each arrow, from end to end. */
  private static List<Line2D> lines(Document svg) {
    List<Line2D> lines = new ArrayList<>();
    for (Element path :
        elements(svg, "path").stream()
            .filter(path -> path.getAttribute("class").equals("line"))
            .toList()) {
      Point2D pen = new Point2D.Double();
      for (MatchResult step :
          Pattern.compile("([MCL])[\\d ]*?(\\d+) (\\d+)(?=[MCL]|$)")
              .matcher(path.getAttribute("d"))
              .results()
              .toList()) {
        Point2D end =
            new Point2D.Double(Integer.parseInt(step.group(2)), Integer.parseInt(step.group(3)));
        if (!step.group(1).equals("M")) {
          lines.add(new Line2D.Double(pen, end));
        }
        pen = end;
      }
    }
    return lines;
  }
}
