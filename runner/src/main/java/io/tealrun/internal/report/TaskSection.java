package io.tealrun.internal.report;

import static io.tealrun.internal.util.Counts.count;
import static java.util.stream.Collectors.joining;

import io.tealrun.Check;
import io.tealrun.CheckFailedException;
import io.tealrun.Column;
import io.tealrun.PlannedTask;
import io.tealrun.TaskResult;
import io.tealrun.WriteOptions;
import io.tealrun.internal.duckdb.DuckType;
import io.tealrun.internal.sql.Credentials;
import io.tealrun.internal.util.Redaction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What a report says about one task. {@code verb} tells what became of its rows. */
record TaskSection(
    int position, PlannedTask planned, TaskResult result, boolean withRows, String verb) {
  Markup html() {
    return new Markup()
        .add("<section id=\"task-{}\" class=\"{}\">", position, Words.styleClass(result.status()))
        .add(
            "<h3>{} <span class=\"status\">{}</span></h3>",
            result.name(),
            Words.signed(result.status()))
        .add(facts())
        .add(error())
        .add(checks())
        .add(sql())
        .add(schema())
        .add("</section>");
  }

  Markup error() {
    var html = new Markup();
    if (result.error().isEmpty()) {
      return html;
    }
    String whole = String.valueOf(result.error().get().getMessage());
    String shown = withRows ? whole : Errors.withoutData(result.error().get());
    String styleClass = shown.contains("\n│") ? "error grid" : "error";
    html.add("<pre class=\"{}\">{}</pre>", styleClass, Redaction.hideCredentials(shown));
    if (!shown.equals(whole)) {
      html.add(
          "<p class=\"quiet\">What may quote data is left out. To include it, run with <code>--report-rows</code>.</p>");
    }
    return html;
  }

  private Markup facts() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(planned.options().isPresent() ? "Mode" : "Kind", Words.action(planned));
    result.table().ifPresent(table -> facts.put("Table", table));
    result.version().ifPresent(version -> facts.put("Version", Long.toString(version)));
    if (result.version().isPresent() || result.bytesWritten() > 0) {
      facts.put("Rows " + verb, Words.number(result.rowsWritten()));
      facts.put("Bytes " + verb, Words.bytes(result.bytesWritten()));
    }
    if (result.status() != TaskResult.Status.NOT_RUN) {
      facts.put("Time", Words.time(result.time()));
    }
    if (!planned.reads().isEmpty()) {
      facts.put("Reads", String.join(", ", planned.reads()));
    }
    result.reason().ifPresent(reason -> facts.put("Reason", Redaction.hideCredentials(reason)));
    Markup html = new Markup().add("<dl>");
    facts.forEach((name, value) -> html.add("<div><dt>{}</dt><dd>{}</dd></div>", name, value));
    return html.add("</dl>");
  }

  private Markup checks() {
    List<Check> checks = planned.options().map(WriteOptions::checks).orElse(List.of());
    if (checks.isEmpty()) {
      return new Markup();
    }
    Set<Check> failed =
        result
            .error()
            .flatMap(Errors::badRows)
            .map(CheckFailedException::failedChecks)
            .orElse(Set.of());
    // A write runs all of its checks, and commits only if they pass.
    boolean ran = result.status() == TaskResult.Status.SUCCEEDED || !failed.isEmpty();
    Markup html = new Markup().add("<table class=\"checks\">");
    for (Check check : checks) {
      if (failed.contains(check)) {
        html.add("<tr class=\"failed\"><td class=\"word\">✗ check failed</td>");
      } else if (ran && check.onFailure() != Check.OnFailure.FAIL) {
        html.add("<tr class=\"not_run\"><td class=\"word\">○ any failures are under Reason</td>");
      } else if (ran) {
        html.add("<tr class=\"succeeded\"><td class=\"word\">✓ check passed</td>");
      } else {
        html.add("<tr class=\"not_run\"><td class=\"word\">○ no result</td>");
      }
      html.add("<td><code>{}</code></td></tr>", Redaction.hideCredentials(spelt(check)));
    }
    return html.add("</table>");
  }

  /** As a pipeline file has it. */
  private static String spelt(Check check) {
    if (check instanceof Check.Configured) {
      return spelt(check.condition())
          + check.name().map(name -> ", name: " + name).orElse("")
          + ", on_failure: "
          + check.onFailure().name().toLowerCase(Locale.ROOT);
    } else if (check instanceof Check.References key) {
      return "references: " + key.columns() + " to " + key.table() + " " + key.keys();
    } else if (check instanceof Check.NotNull notNull) {
      return "not_null: " + notNull.columns();
    } else if (check instanceof Check.Unique unique) {
      return "unique: " + unique.columns();
    } else if (check instanceof Check.AcceptedValues accepted) {
      return "accepted_values: {" + accepted.column() + ": " + accepted.values() + "}";
    } else if (check instanceof Check.MinRows minimum) {
      return "min_rows: " + minimum.rows();
    }
    return "sql: " + ((Check.Sql) check).badRows().strip();
  }

  private Markup sql() {
    if (planned.sql().isEmpty()) {
      return new Markup();
    }
    return new Markup()
        .add(result.error().isPresent() ? "<details open=\"\">" : "<details>")
        .add(
            "<summary>SQL</summary><pre>{}</pre></details>",
            planned.sql().stream().map(Credentials::hiddenInSql).collect(joining(";\n\n")));
  }

  private Markup schema() {
    if (result.columns().isEmpty()) {
      return new Markup();
    }
    Markup html =
        new Markup()
            .add(
                "<details><summary>Schema: {}</summary><table>",
                count(result.columns().size(), "column"));
    for (Column column : result.columns()) {
      html.add(
          "<tr><td><code>{}</code></td><td class=\"quiet\"><code>{}</code></td></tr>",
          column.name(),
          withRows ? column.type() : withoutKeys(DuckType.parse(column.type())));
    }
    return html.add("</table></details>");
  }

  /** The fields of a struct may be named by data, as when they were the keys of JSON objects. */
  private static String withoutKeys(DuckType type) {
    if (type instanceof DuckType.ListOf list) {
      return withoutKeys(list.element()) + "[]";
    } else if (type instanceof DuckType.MapOf map) {
      return "MAP(" + withoutKeys(map.key()) + ", " + withoutKeys(map.value()) + ")";
    }
    return type instanceof DuckType.Scalar scalar ? scalar.sql() : "STRUCT(…)";
  }
}
