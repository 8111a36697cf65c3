package io.tealrun.internal.jdbc;

import io.tealrun.Rows;
import io.tealrun.Tealrun;
import io.tealrun.internal.catalog.Lakehouse;
import io.tealrun.internal.catalog.Sessions;
import io.tealrun.internal.run.Queries;
import io.tealrun.internal.run.ScriptPart;
import io.tealrun.internal.run.ScriptPlanner;
import io.tealrun.internal.sql.Statement;
import io.tealrun.internal.write.Author;
import java.util.List;
import java.util.function.Supplier;

/**
 * The tealrun connection behind a JDBC one.
 *
 * @param sessions gives them for the schema that is in use
 */
public record JdbcTarget(Tealrun con, Supplier<Sessions> sessions, Author author) {
  Lakehouse lakehouse() {
    return sessions.get().lakehouse();
  }

  /** What JDBC calls the catalog is the lakehouse. */
  String catalog() {
    return lakehouse().parameters().getOrDefault("lh", "");
  }

  /** Runs statements, and opens the rows of the last. */
  Rows open(List<Statement> script) {
    return new Queries(sessions.get(), author).sql(script).resultSetRows();
  }

  Rows open(String sql) {
    return open(Statement.split("SQL", sql));
  }

  /** Whether any of them would change a lakehouse, and not just DuckDB's own objects. */
  boolean writes(List<Statement> script) {
    try (var planner = new ScriptPlanner(sessions.get())) {
      return planner.read(script).stream().anyMatch(ScriptPart.Command.class::isInstance);
    }
  }
}
