package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.duckdb.DuckParser;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Names;
import io.tealrun.internal.sql.ParsedStatement;
import io.tealrun.internal.sql.ParsedStatement.Create;
import io.tealrun.internal.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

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

  /**
   * Refuses a user's statement that is to run beside those tables, if one could hide a table that
   * it reads.
   *
   * @param meant the names that it may use all the same
   */
  public static void checkRead(Statement reader, Session duckdb, Set<String> meant) {
    Predicate<String> isReserved =
        name -> Names.fold(name).startsWith(PREFIX) && !meant.contains(Names.fold(name));
    if (reader.words().stream().noneMatch(isReserved)) {
      return; // Parsing takes longer.
    }
    for (List<String> name : reader.references(new DuckParser(duckdb)).relations()) {
      if (name.size() == 1 && isReserved.test(name.get(0))) {
        throw new QueryException(
            "%s: Here a name that begins with %s could mean a table of tealrun's own. Name %s with its schema."
                .formatted(reader.place(), PREFIX, name.get(0)));
      }
    }
  }
}
