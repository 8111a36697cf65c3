package io.tealrun.internal.run;

import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.Statement;
import java.util.function.Consumer;

/** Stands in for running statements: each is bound, and makes its objects without rows. */
public final class StatementPlanner {
  private boolean valuesMissing;

  public StatementPlanner(boolean valuesMissing) {
    this.valuesMissing = valuesMissing;
  }

  /** Whether some variable is NULL here that would have a value in a run. */
  boolean valuesMissing() {
    return valuesMissing;
  }

  /** {@code run} runs a statement in the session. */
  public void plan(
      ParsedStatement parsed, LakehouseSession session, Consumer<ParsedStatement> run) {
    Statement statement = parsed.statement();

    if (parsed instanceof ParsedStatement.Explain || parsed.returnsRows()) {
      parsed.query().ifPresent(query -> session.query(query, session.duckdb()::describe));
    } else if (parsed instanceof ParsedStatement.CreateTable && parsed.query().isPresent()) {
      run.accept(wrap(parsed, parsed.query().get().text(), "FROM (%s\n) LIMIT 0"));
    } else if (parsed instanceof ParsedStatement.SetVariable set && set.readsRows()) {
      valuesMissing = true;
      run.accept(
          wrap(
              parsed,
              parsed.query().get().text().substring("SELECT ".length()),
              "(SELECT %s\n LIMIT 0)"));
    } else if (parsed instanceof ParsedStatement.Change
        && !(parsed instanceof ParsedStatement.Alter)) {
      session.query(statement, sql -> session.duckdb().keep("EXPLAIN " + sql));
    } else if (!(parsed
        instanceof ParsedStatement.Setting)) { // Some settings make DuckDB write files.
      run.accept(parsed);
    }
  }

  /** The statement with the text that it ends in put into a template. */
  private static ParsedStatement wrap(ParsedStatement parsed, String ending, String template) {
    String text = parsed.statement().text();
    return parsed
        .statement()
        .withText(
            text.substring(0, text.length() - ending.length()) + template.replace("%s", ending))
        .parsed();
  }
}
