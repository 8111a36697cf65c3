package io.tealrun.internal.write;

import io.tealrun.QueryException;
import io.tealrun.internal.catalog.LakehouseSession;
import io.tealrun.internal.delta.ChangeFeed;
import io.tealrun.internal.delta.DeltaType.Primitive;
import io.tealrun.internal.delta.Field;
import io.tealrun.internal.sql.RepeatableScript;
import java.util.List;

/**
 * Looks keys up in all the rows of a task's sources, as a full refresh would see them. When a
 * source loses the newest row of a key, only the source knows whether it has an earlier one.
 *
 * <p>It runs the task's script again, in a session in which {@code changes} gives every row.
 */
record SourceLookup(KeyedWrite write, EventSql sql, TypedEvents typed) {
  private static final String KEYS = "tealrun__sought_keys";
  private static final String FOUND = "tealrun__found_events";

  /** A relation like {@link TypedEvents#TABLE}, with the newest rows for a relation's keys. */
  String newestOf(String keys) {
    WriteRequest request = write.request();
    Transaction transaction = write.transaction();
    List<String> others = transaction.changes().otherFollowers();
    if (!others.isEmpty()) {
      throw refusal("an earlier one may have come through " + String.join(", ", others));
    } else if (request.preparation().isPresent()
        || request.newFiles().isPresent()
        || !RepeatableScript.canRunAgain(request.leading())) {
      throw refusal(
          "this task does more than query, so it cannot be run again to look for an earlier one");
    }
    // A session's temporary tables are its alone, unlike its catalog.
    String own = sql.duckdb().catalog() + ".main.";
    sql.duckdb().defineTable(KEYS, "FROM " + keys);
    try (LakehouseSession other = transaction.sessions().open(request.author().baseFolder())) {
      other.snapshots().seeAs(transaction.session().snapshots());
      other.follow((source, latest, reader) -> ChangeFeed.ofAllRows(latest));
      request.leading().forEach(other::run);
      String all = "(" + typed.of(other.duckdb(), request.query().text()) + ")";
      // The query keeps the user's default collation, by which the range would be another.
      String rows =
          other.duckdb().settingsMayHaveChanged() && hasText(sql.keys())
              ? all
              : KeyRange.of(sql.duckdb(), keys, sql.keys()).rowsOf(all);
      other.query(
          request.query().withText("FROM " + rows),
          bound ->
              other
                  .duckdb()
                  .keep(
                      "CREATE TABLE %s AS FROM (%s\n) t SEMI JOIN %s s ON %s"
                          .formatted(own + FOUND, bound, own + KEYS, sql.sameKey("t", "s"))));
    }
    String newest =
        "(FROM %s t SEMI JOIN %s s ON %s QUALIFY rank() OVER (PARTITION BY %s ORDER BY %s) = 1)"
            .formatted(FOUND, KEYS, sql.sameKey("t", "s"), sql.key(), sql.newestFirst());
    if (request.checks().quarantine() && sql.count(newest) > 0) {
      throw refusal("an earlier one that it still has may have been quarantined");
    }
    return newest;
  }

  private static boolean hasText(List<Field> columns) {
    return columns.stream().anyMatch(column -> column.type() == Primitive.STRING);
  }

  private QueryException refusal(String problem) {
    String task = write.request().author().task();
    return new QueryException(
        "%s: The source has lost the newest row of a key, and %s. Nothing was committed. Run it with --full-refresh --select %s. If the source has one row for each key, leave out sequence_by instead."
            .formatted(task, problem, write.transaction().changes().allFollowers()));
  }
}
