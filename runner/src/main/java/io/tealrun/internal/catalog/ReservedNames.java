package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.Statement;
import java.util.List;

/**
 * Keeps users' names apart from those of the tables and views that a write makes in its session.
 * DuckDB would take one for the other without a word.
 */
public final class ReservedNames {
  private static final String PREFIX = "tealrun_";

  private ReservedNames() {}

  /** Refuses a temporary table or view that could hide one of tealrun's. */
  static void checkCreated(ParsedStatement statement, Catalog catalog) {
    if (statement instanceof Create create
        && create.makesRelation()
        && create.targetName().startsWith(PREFIX)
        && catalog.databaseOf(create.target()).isEmpty()) {
      throw StatementRules.refusal(
          statement,
          "Temporary tables and views whose names begin with %s are tealrun's own. Give %s another name."
              .formatted(PREFIX, create.targetName()));
    }
  }

  /** Refuses a name for a lakehouse table that one of tealrun's could hide from a statement. */
  public static void checkRead(List<String> name, Statement reader) {
    if (name.size() == 1 && Names.fold(name.get(0)).startsWith(PREFIX)) {
      throw new QueryException(
          "%s: Here a name that begins with %s could mean a table of tealrun's own. Name %s with its schema."
              .formatted(reader.place(), PREFIX, name.get(0)));
    }
  }
}
