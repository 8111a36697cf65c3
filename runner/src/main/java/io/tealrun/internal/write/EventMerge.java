package io.tealrun.internal.write;

/**
 * Merges the latest of each key's {@link Events}. With a sequence, it leaves out an event that is
 * older than its key's row or tombstone: the sequence at which the key was deleted.
 */
final class EventMerge {
  private static final String LATEST = "tealrun__latest";
  private static final String TOUCHED = "tealrun__touched";
  private static final String CURRENT = "tealrun__current";
  private static final String TOMBSTONES = "tealrun__tombstones";
  private static final String UNCOVERED = "tealrun__uncovered";
  private static final String GONE = "tealrun__gone";

  private final Events events;
  private final EventSql sql;
  private final MergeJoin join;
  private final Transaction transaction;

  EventMerge(Events events, MergeJoin join) {
    this.events = events;
    this.sql = events.sql();
    this.join = join;
    this.transaction = events.write().transaction();
  }

  StagedRows stage() {
    long queryRows = events.readStanding();
    var changes = new RowChanges(sql.writer(), transaction.readFiles());
    sql.keep(TOUCHED, events.touchedKeys());
    boolean changesState = false;
    if (!sql.sequence().isEmpty() && sql.count(TOUCHED) > 0) {
      String rows = sql.withKeysOf(changes.target(), TOUCHED);
      keepCurrent(rows);
      events.retractions().ifPresent(this::fallBack);
      sql.keep(LATEST, events.latest());
      changesState = dropLateEvents(rows);
    } else {
      sql.keep(LATEST, events.latest());
    }
    sql.keep(
        MergeJoin.SOURCE,
        "SELECT * EXCLUDE (%2$s) FROM %1$s WHERE NOT %2$s".formatted(LATEST, Events.DELETED));
    join.upsert(changes);
    if (join.request().options().deleteMissing()) {
      join.deleteMissing(changes);
    } else {
      sql.keep(
          GONE,
          "FROM %s t ANTI JOIN %s s ON %s"
              .formatted(TOUCHED, MergeJoin.SOURCE, sql.sameKey("t", "s")));
      join.deleteMatching(changes, GONE);
    }
    return join.stage(transaction, changes, events.write().query().sortBy(), queryRows)
        .changingState(changesState);
  }

  /** Notes the key and sequence of each touched row of the table that no retraction takes back. */
  private void keepCurrent(String rows) {
    sql.keep(
        CURRENT,
        "FROM (SELECT %s FROM %s) t%s"
            .formatted(
                EventSql.typed(sql.identity()),
                rows,
                events
                    .retractions()
                    .map(
                        table ->
                            " ANTI JOIN %s r ON %s AND NOT (%s)"
                                .formatted(table, sql.sameKey("t", "r"), sql.isLater("t", "r")))
                    .orElse("")));
  }

  /** A key whose newest row is retracted falls back to the next, which the table has not kept. */
  private void fallBack(String retractions) {
    sql.keep(
        UNCOVERED,
        "SELECT DISTINCT %1$s FROM %2$s r ANTI JOIN (SELECT %3$s FROM %4$s UNION ALL FROM %5$s) e ON %6$s AND NOT (%7$s)"
            .formatted(
                sql.key(),
                retractions,
                EventSql.names("", sql.identity()),
                Events.TABLE,
                CURRENT,
                sql.sameKey("e", "r"),
                sql.isLater("r", "e")));
    if (sql.count(UNCOVERED) > 0) {
      events.addFromSources(UNCOVERED);
    }
  }

  /**
   * Leaves only the events and keys that are to be applied, and tells whether there are new
   * tombstones.
   */
  private boolean dropLateEvents(String rows) {
    var state = new KeyedState(transaction, sql, KeyedState.Kind.TOMBSTONES, sql.sequence());
    sql.keep(
        TOMBSTONES,
        "SELECT %s FROM %s"
            .formatted(
                EventSql.typed(sql.identity()), sql.withKeysOf(state.rows(TOUCHED), TOUCHED)));
    refuseRewritten(rows);
    sql.keep(
        LATEST,
        "FROM %s e ANTI JOIN (FROM %s UNION ALL FROM %s) t ON %s AND %s"
            .formatted(LATEST, CURRENT, TOMBSTONES, sql.sameKey("t", "e"), sql.isLater("t", "e")));
    sql.keep(
        TOUCHED,
        "FROM %s k ANTI JOIN (FROM %s t ANTI JOIN %s e ON %s) t ON %s"
            .formatted(TOUCHED, CURRENT, LATEST, sql.sameKey("t", "e"), sql.sameKey("t", "k")));
    return state.put(
        "(FROM %s e ANTI JOIN %s t ON %s WHERE %s)"
            .formatted(LATEST, TOMBSTONES, sql.sameEvent("t", "e"), Events.DELETED));
  }

  /** Whole rows are read only if an event has the sequence of its key's row. */
  private void refuseRewritten(String rows) {
    String same = sql.sameEvent("t", "e");
    // A row beside a tombstone of its own sequence has won in a full refresh.
    events.refuseRewritten(
        "%s e SEMI JOIN %s t ON %s ANTI JOIN %s c ON %s WHERE NOT %s"
            .formatted(
                Events.TABLE, TOMBSTONES, same, CURRENT, sql.sameEvent("c", "e"), Events.DELETED));
    String tied = "(FROM %s e SEMI JOIN %s t ON %s)".formatted(Events.TABLE, CURRENT, same);
    if (sql.count(tied) > 0) {
      events.refuseRewritten(
          "%s e JOIN (SELECT %s FROM %s) t ON %s WHERE e.%s OR %s"
              .formatted(
                  tied,
                  EventSql.typed(events.given()),
                  rows,
                  same,
                  Events.DELETED,
                  EventSql.differ(events.known(events.given()), "t", "e")));
    }
  }
}
