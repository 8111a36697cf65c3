package io.tealrun.internal.write;

import io.tealrun.CheckFailedException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.duckdb.Session;
import io.tealrun.internal.sql.Statement;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Rows that should not exist, in words for an error message.
 *
 * @param summary ends with their count, and holds none of their values
 * @param examples what follows the summary to show a few
 */
record BadRows(String summary, String examples) {
  static final int EXAMPLES = 5;

  /** The rows of a query; empty if there are none. */
  static Optional<BadRows> find(LakehouseSession session, Statement query) {
    return session.followUp(
        query,
        text -> {
          Session duckdb = session.duckdb();
          long count =
              duckdb.list("SELECT count(*) FROM (" + text + "\n)", row -> row.getLong(1)).get(0);
          return count == 0 ? Optional.<BadRows>empty() : Optional.of(of(count, duckdb, text));
        });
  }

  /** That many rows, of which a query gives some or all. */
  static BadRows of(long count, Session duckdb, String query) {
    return new BadRows(
        String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows"),
        (count > EXAMPLES ? ", such as:\n" : ":\n")
            + duckdb.keep("FROM (" + query + "\n) LIMIT " + EXAMPLES).draw());
  }

  /** The same rows, as the end of a sentence that begins with {@code problem}. */
  BadRows after(String problem) {
    return new BadRows(problem + summary, examples);
  }

  /** The same rows, counted as what each stands for, such as a key. */
  BadRows countedAs(String noun) {
    return new BadRows(summary.replace("row", noun), examples);
  }

  /** The error whose message ends with these rows. */
  CheckFailedException failure(String problem) {
    BadRows rows = after(problem);
    return new CheckFailedException(rows.withExamples(), rows.withoutExamples(), Set.of());
  }

  String withExamples() {
    return summary + examples;
  }

  String withoutExamples() {
    return examples.isEmpty() ? summary : summary + ".";
  }
}
