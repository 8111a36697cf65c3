package io.tealrun.internal.lineage;

import io.tealrun.Lineage;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.sql.Statement;
import java.util.List;

/** Tells what each statement of a script reads and writes. */
public final class ScriptLineage {
  private ScriptLineage() {}

  public static List<Lineage.Entry> read(Sessions sessions, String script) {
    try (var analyzer = new LineageAnalyzer(sessions)) {
      return Statement.split("script", script).stream()
          .map(
              statement -> {
                TaskLineage lineage = analyzer.ofScriptStatement(statement.parsed());
                return new Lineage.Entry(
                    statement.text(),
                    lineage.reads().stream().map(TableName::toString).toList(),
                    lineage.writes().map(TableName::toString),
                    lineage.unknown());
              })
          .toList();
    }
  }
}
