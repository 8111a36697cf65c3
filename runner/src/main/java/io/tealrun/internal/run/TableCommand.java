package io.tealrun.internal.run;

import io.tealrun.Task;
import io.tealrun.internal.catalog.Catalog;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.duckdb.KeptRows;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.write.Author;
import io.tealrun.internal.write.StatementResult;

/** A statement that changes one table in one commit, other than by writing a query's rows to it. */
public interface TableCommand extends ScriptPart.Command {
  ParsedStatement statement();

  /** Does the work, for an author whose supervisor has heard of it. */
  StatementResult execute(Sessions sessions, Author author);

  /** Stands in for it in a plan, and throws what can be foreseen. */
  void plan(LakehouseSession session, Catalog catalog);

  /** Whether a task that ran after the script was read has made its target one of DuckDB's own. */
  static boolean isForDuckDb(ParsedStatement statement, Sessions sessions) {
    Catalog catalog = sessions.catalog();
    return (statement instanceof ParsedStatement.Change || statement.dropsTable())
        && (catalog.databaseOf(statement.target()).isPresent()
            || catalog
                .tableWrittenBy(statement, found -> sessions.lakehouse().table(found).exists())
                .isEmpty());
  }

  @Override
  default KeptRows run(Sessions sessions, Author author) {
    return execute(sessions, author.supervisor().beforeChange(table(), author)).rows();
  }

  @Override
  default Step step(Task task, Sessions sessions, Author author) {
    return new CommandStep(task, this, sessions, author);
  }
}
