package io.tealrun.internal.report;

import io.tealrun.Plan;
import io.tealrun.PlannedTask;

/** Writes a plan in Graphviz's language. */
public final class Dot {
  private Dot() {}

  /** Nodes are named by position, because a pipeline may list a task twice. */
  public static String of(Plan plan) {
    var dot =
        new StringBuilder("digraph plan {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
    for (int position = 0; position < plan.tasks().size(); position++) {
      PlannedTask task = plan.tasks().get(position);
      dot.append(
          "  t" + position + " [label=" + quoted(task.name() + "\n" + Words.action(task)) + "];\n");
      for (int earlier : task.after()) {
        dot.append("  t" + earlier + " -> t" + position + ";\n");
      }
    }
    return dot.append("}\n").toString();
  }

  /** Graphviz reads backslash escapes and HTML entities in a label. */
  private static String quoted(String text) {
    return '"'
        + Markup.printable(text)
            .replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("&", "&amp;")
            .replace("\n", "\\n")
        + '"';
  }
}
