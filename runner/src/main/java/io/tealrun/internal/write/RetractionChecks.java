package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.string;
import static java.util.stream.Collectors.joining;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.catalog.TableName;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.sql.References;
import io.tealrun.internal.sql.Statement;
import java.util.Set;

/**
 * Refuses a task whose SQL could take a source's deleted rows, or the old rows of its updates, for
 * new ones.
 */
record RetractionChecks(LakehouseSession session, String task) {
  /** The commits that have both old and new rows among some types of change. */
  private static final String TIES =
      "WHERE _change_type IN (%s) GROUP BY _commit_version HAVING count(DISTINCT _change_type IN ('insert', 'update_postimage')) = 2";

  /** {@code typesHeeded} is whether the write itself tells deleted rows from new ones. */
  void check(TableName source, ChangeFeed feed, Statement reader, boolean typesHeeded) {
    if (feed.parts().stream().allMatch(part -> part.role() == ChangeFeed.Role.INSERTED)) {
      return;
    }
    if (!typesHeeded && session.takesChangesBlindly()) {
      checkOnlyInserts(source);
    }
    checkNoTies(source, reader);
  }

  private void checkNoTies(TableName source, Statement reader) {
    Set<String> picked = TiedChanges.typesPickedBy(reader, session.duckdb());
    if (!picked.isEmpty()
        && hasAny(
            source,
            TIES.formatted(
                picked.stream().sorted().map(type -> string(type)).collect(joining(", "))))) {
      throw new QueryException(
          "%s: The SQL picks among the changes of %s by their commit alone, but an update's old and new row have the same commit, so the old one could win. Nothing was committed. A merge needs no such choice, and applies all changes in order. Or else order by _commit_version DESC, _change_type IN ('insert', 'update_postimage') DESC."
              .formatted(task, source));
    }
  }

  private void checkOnlyInserts(TableName source) {
    if (hasAny(source, "WHERE _change_type <> 'insert'")) {
      throw new QueryException(
          "%s: Rows of %s have been deleted or updated, and the SQL would take their old values for new rows. Nothing was committed. Select _change_type too, or say which changes you want, as in WHERE _change_type = 'insert'."
              .formatted(task, source));
    }
  }

  /** Whether some clauses leave any of a source's untaken changes. */
  private boolean hasAny(TableName source, String clauses) {
    String query =
        "SELECT 1 FROM %s(%s) %s LIMIT 1"
            .formatted(References.CHANGES, string(source.toString()), clauses);
    return !session.followUp(new Statement(task, 1, query), session.duckdb()::strings).isEmpty();
  }
}
