package io.tealrun.internal.write;

import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.read.LakehouseSession;
import io.tealrun.internal.sql.Statement;
import java.util.Locale;
import java.util.Optional;

/** Looks for rows that should not exist. */
final class BadRows {
  private static final int EXAMPLES = 5;

  private BadRows() {}

  /** Their count and a few of them, to end an error message with; empty if there are none. */
  static Optional<String> find(LakehouseSession session, Statement query) {
    return session.followUp(
        query,
        text -> {
          Session duckdb = session.duckdb();
          long count =
              duckdb.list("SELECT count(*) FROM (" + text + "\n)", row -> row.getLong(1)).get(0);
          return count == 0
              ? Optional.<String>empty()
              : Optional.of(
                  String.format(
                      Locale.ROOT,
                      "%,d %s%s:\n%s",
                      count,
                      count == 1 ? "row" : "rows",
                      count > EXAMPLES ? ", such as" : "",
                      duckdb.keep("FROM (" + text + "\n) LIMIT " + EXAMPLES).draw()));
        });
  }
}
