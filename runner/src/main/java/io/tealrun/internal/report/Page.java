package io.tealrun.internal.report;

import static io.tealrun.internal.util.Counts.count;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.tealrun.RunResult;
import io.tealrun.TaskResult;
import java.time.Duration;
import java.util.Locale;
import java.util.TreeMap;

/** The report of a run, in which errors keep the rows and values they quote if {@code withRows}. */
record Page(RunResult run, boolean withRows) {

  String html() {
    String headline =
        (isDry() ? "Dry run: " : "")
            + (run.succeeded() ? "Done in " : "Failed after ")
            + Words.time(run.time());
    Markup page =
        new Markup()
            .add("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>")
            .add(
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\"/>")
            .add("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>")
            .add("<title>tealrun: {}</title>", headline)
            .style("report.css")
            .add("</head>\n<body>\n<h1>{}</h1>", headline)
            .add(totals())
            .add(failures())
            .add(isDry() ? new DifferenceSection(run.differences(), withRows).html() : new Markup())
            .add("<h2>Graph</h2>\n<div class=\"scroll\">")
            .add(Svg.of(run))
            .add("</div>")
            .add("<h2>Timeline</h2>")
            .add(timeline())
            .add("<h2>Tasks</h2>");
    for (int position = 0; position < run.tasks().size(); position++) {
      page.add(section(position).html());
    }
    return page.add("</body>\n</html>").toString();
  }

  private boolean isDry() {
    return run.publishing() == RunResult.Publishing.DRY_RUN;
  }

  /** Whether what the tasks wrote is in the tables. */
  private boolean isPublished() {
    return run.publishing() == RunResult.Publishing.EACH_TASK
        || run.publishing() == RunResult.Publishing.PUBLISHED;
  }

  private TaskSection section(int position) {
    return new TaskSection(
        position,
        run.plan().tasks().get(position),
        run.tasks().get(position),
        withRows,
        isPublished() ? "written" : "staged");
  }

  private Markup totals() {
    Markup totals = new Markup().add("<p>");
    run.tasks().stream()
        .collect(groupingBy(TaskResult::status, TreeMap::new, counting()))
        .forEach(
            (status, count) ->
                totals.add(
                    "<span class=\"status {}\">{}: {}</span>",
                    Words.styleClass(status),
                    Words.signed(status),
                    count));
    return totals.add(
        "</p>\n<p>{}</p>\n<p class=\"quiet\">Run {} {} {}, {}.</p>",
        run.publishing().description(),
        run.runId(),
        isPublished() ? "wrote" : "staged",
        count(run.tasks().stream().mapToLong(TaskResult::rowsWritten).sum(), "row"),
        Words.bytes(run.tasks().stream().mapToLong(TaskResult::bytesWritten).sum()));
  }

  private Markup failures() {
    var failures = new Markup();
    for (int position = 0; position < run.tasks().size(); position++) {
      TaskResult task = run.tasks().get(position);
      if (task.error().isPresent()) {
        failures
            .add("<p><a href=\"#task-{}\">{}</a> failed:</p>", position, task.name())
            .add(section(position).error());
      }
    }
    return failures;
  }

  private Markup timeline() {
    Markup table =
        new Markup()
            .add(
                "<div class=\"scroll\"><table class=\"timeline\">\n<tr><th>Task</th><th>Status</th><th class=\"number\">Rows</th><th class=\"number\">Time</th>")
            .add(
                "<th class=\"track\"><div class=\"axis\"><span>0</span><span>{}</span><span>{}</span></div></th></tr>",
                Words.time(run.time().dividedBy(2)),
                Words.time(run.time()));
    for (int position = 0; position < run.tasks().size(); position++) {
      TaskResult task = run.tasks().get(position);
      table.add(
          "<tr class=\"{}\"><td><a href=\"#task-{}\" title=\"{}\">{}</a></td><td class=\"word\">{}</td>",
          Words.styleClass(task.status()),
          position,
          task.name(),
          Words.cut(task.name(), 40),
          Words.signed(task.status()));
      if (task.status() == TaskResult.Status.NOT_RUN) {
        table.add("<td></td><td></td><td class=\"track\"></td></tr>");
      } else {
        table
            .add(
                "<td class=\"number\">{}</td><td class=\"number\">{}</td>",
                task.version().isPresent() || task.bytesWritten() > 0
                    ? Words.number(task.rowsWritten())
                    : "",
                Words.time(task.time()))
            .add(
                "<td class=\"track\"><div class=\"bar\" style=\"margin-left: {}; width: {}\"></div></td></tr>",
                share(task.startedAfter()),
                share(task.time()));
      }
    }
    return table.add("</table></div>");
  }

  private String share(Duration part) {
    return String.format(
        Locale.ROOT, "%.2f%%", 100.0 * part.toNanos() / Math.max(1, run.time().toNanos()));
  }
}
