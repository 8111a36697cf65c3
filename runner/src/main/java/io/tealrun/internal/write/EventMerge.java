package io.tealrun.internal.write;

/**
 * Merges the latest of each key's {@link Events}. With a sequence, it leaves out an event that is
 * older than its key's row or tombstone: the sequence at which the key was deleted.
 */
final class EventMerge {
  private static final String LATEST = "tealrun_latest";
  private static final String TOUCHED = "tealrun_touched";
  private static final String CURRENT = "tealrun_current";
  private static final String TOMBSTONES = "tealrun_tombstones";
  private static final String GONE = "tealrun_gone";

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
    sql.keep(LATEST, events.latest());
    sql.keep(TOUCHED, events.touchedKeys());
    boolean isSequenced = !sql.sequence().isEmpty() && sql.count(TOUCHED) > 0;
    boolean changesState = isSequenced && dropLateEvents(changes);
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

  /**
   * Leaves only the events and keys that are to be applied, and tells whether there are new
   * tombstones.
   */
  private boolean dropLateEvents(RowChanges changes) {
    var state = new KeyedState(transaction, sql, KeyedState.Kind.TOMBSTONES, sql.sequence());
    String identity = EventSql.typed(sql.identity());
    sql.keep(
        TOMBSTONES,
        "SELECT %s FROM %s".formatted(identity, sql.withKeysOf(state.rows(TOUCHED), TOUCHED)));
    String rows = sql.withKeysOf(changes.target(), TOUCHED);
    sql.keep(
        CURRENT,
        "FROM (SELECT %s FROM %s) t%s"
            .formatted(
                identity,
                rows,
                events
                    .retractions()
                    .map(
                        table ->
                            " ANTI JOIN %s r ON %s AND NOT (%s)"
                                .formatted(table, sql.sameKey("t", "r"), sql.isLater("t", "r")))
                    .orElse("")));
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
