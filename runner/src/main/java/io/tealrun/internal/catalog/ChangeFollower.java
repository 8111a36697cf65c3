package io.tealrun.internal.catalog;

import io.tealrun.QueryException;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.delta.TableSnapshot;
import io.tealrun.internal.sql.Statement;

/**
 * Knows up to which version a task has taken each table's changes, and so what {@code changes}
 * gives it.
 */
public interface ChangeFollower {
  /** Of a session that writes no table. */
  ChangeFollower NONE =
      (source, latest, reader) -> {
        throw outsideTask();
      };

  /**
   * The changes that the task has not taken, up to a version, for the statement that reads them.
   */
  ChangeFeed untaken(TableName source, TableSnapshot latest, Statement reader);

  static QueryException outsideTask() {
    return new QueryException(
        "changes() is for a task that writes a table, whose commit notes how far it has read. To look at a table's changes, use table_changes('name', version).");
  }
}
