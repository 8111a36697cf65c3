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
 *
 * @param typesHeeded whether the write itself tells deleted rows from new ones
 * @param mirrors whether it takes each deleted row back
 */
record RetractionChecks(
    LakehouseSession session, String task, boolean typesHeeded, boolean mirrors) {
  /** The groups that have both old and new rows among some types of change. */
  private static final String OLD_AND_NEW =
      "WHERE _change_type IN (%s) GROUP BY %s HAVING count(DISTINCT _change_type IN ('insert', 'update_postimage')) = 2";

  void check(TableName source, ChangeFeed feed, Statement reader) {
    if (feed.parts().stream().allMatch(part -> part.role() == ChangeFeed.Role.INSERTED)) {
      return;
    }
    if (!typesHeeded && session.takesChangesBlindly()) {
      checkOnlyInserts(source);
    }
    checkNoTies(source, reader);
    if (mirrors) {
      checkNoneLeftOut(source, reader);
    }
  }

  private void checkNoneLeftOut(TableName source, Statement reader) {
    if (hasOldAndNew(source, TiedChanges.typesPickedByRows(reader, session.duckdb()), "()")) {
      throw new QueryException(
          "%s: The SQL picks among the changes of %s by the source's own columns, so a row could win over its own deletion. Nothing was committed. Give the merge all the changes, and order them with sequence_by."
              .formatted(task, source));
    }
  }

  private boolean hasOldAndNew(TableName source, Set<String> types, String groups) {
    return !types.isEmpty()
        && hasAny(
            source,
            OLD_AND_NEW.formatted(
                types.stream().sorted().map(type -> string(type)).collect(joining(", ")), groups));
  }

  private void checkNoTies(TableName source, Statement reader) {
    if (hasOldAndNew(
        source, TiedChanges.typesPickedBy(reader, session.duckdb()), "_commit_version")) {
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
