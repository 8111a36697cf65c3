package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.duckdb.Session;
import java.util.Optional;

/**
 * A write compares strings by their bytes. That takes keeping DuckDB's collations out of it, and
 * refusing to compare a column to which the table gives one of Spark's.
 */
final class Collations {
  static final String USE_SQL_CHECK = "Use a sql check that says how to compare it.";

  private Collations() {}

  /** The SQL of a string that compares by its bytes, whatever collation it came with. */
  static String bytewise(String text) {
    // Without the call, DuckDB takes a list_transform for one that changes nothing, and drops it.
    return "coalesce((" + text + ") COLLATE \"binary\", NULL)";
  }

  /** Undoes {@code SET default_collation} for the rest of a session. */
  static void ignoreDefault(Session session) {
    if (session.settingsMayHaveChanged()) {
      session.execute("SET SESSION default_collation = ''");
    }
  }

  /** Refuses an option that would compare a column's values, if any part of them is collated. */
  static void checkComparable(Field column, String option, String advice) {
    Optional<String> collation = column.anyCollation();
    if (collation.isPresent()) {
      throw new QueryException(
          option
              + " names "
              + column.name()
              + ", which has the collation "
              + collation.get()
              + ", and tealrun compares text by its bytes. "
              + advice);
    }
  }
}
