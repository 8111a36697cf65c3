package io.tealrun.internal.report;

import io.tealrun.TableDifference;
import io.tealrun.internal.util.Redaction;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** What a report says that a dry run would change. Example rows are shown only {@code withRows}. */
record DifferenceSection(List<TableDifference> differences, boolean withRows) {
  Markup html() {
    Markup html = new Markup().add("<h2>What would change</h2>");
    if (differences.isEmpty()) {
      return html.add("<p>No table or view.</p>");
    }
    html.add(
        "<div class=\"scroll\"><table>\n<tr><th>Name</th><th>Kind</th><th class=\"number\">Added</th><th class=\"number\">Removed</th><th class=\"number\">Changed</th><th>Schema</th></tr>");
    differences.forEach(difference -> html.add(row(difference)));
    html.add("</table></div>");
    if (withRows) {
      for (TableDifference difference : differences) {
        difference
            .examples()
            .ifPresent(
                rows ->
                    html.add(
                        "<details><summary>Example rows of {}</summary><pre class=\"grid\">{}</pre></details>",
                        difference.name(),
                        Redaction.hideCredentials(rows)));
      }
    } else if (differences.stream().anyMatch(difference -> difference.examples().isPresent())) {
      html.add("<p class=\"quiet\">For example rows, run with <code>--report-rows</code>.</p>");
    }
    return html;
  }

  private Markup row(TableDifference difference) {
    Markup html =
        new Markup()
            .add(
                "<tr><td>{}</td><td>{}</td>",
                difference.name(),
                difference.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '));
    difference
        .rows()
        .ifPresentOrElse(
            rows ->
                LongStream.of(rows.inserted(), rows.deleted(), rows.updated())
                    .forEach(
                        count -> html.add("<td class=\"number\">{}</td>", Words.number(count))),
            () ->
                html.add(
                    "<td colspan=\"3\">{}</td>",
                    difference
                        .problem()
                        .map(
                            error ->
                                "Not compared: "
                                    + Redaction.hideCredentials(Errors.withoutData(error)))
                        .orElse("")));
    html.add("<td>");
    for (String change : difference.schemaChanges()) {
      // The fields of a struct may be named by data.
      html.add(
          "<div><code>{}</code></div>",
          Redaction.hideCredentials(
              withRows ? change : change.replaceFirst("(?s)STRUCT\\(.*", "STRUCT(…)")));
    }
    return html.add("</td></tr>");
  }
}
