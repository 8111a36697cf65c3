package io.tealrun.internal.write;

import static io.tealrun.internal.sql.Quote.identifier;
import static java.util.stream.Collectors.joining;

import io.tealrun.internal.delta.DeltaType;
import io.tealrun.internal.delta.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * Works out the versions of an scd2 table from events that come in any order. It recalls the
 * earlier events of the keys that have new ones, and makes one sorted pass over both.
 *
 * <p>An event that changed nothing matters once a late one comes before it, so a task state logs
 * the sequence of every event, whether it was a delete, and its untracked values. Its tracked
 * values are those of the version that it falls in.
 */
final class EventHistory {
  private static final String KEYS = "tealrun__event_keys";
  private static final String LOGGED = "tealrun__logged";
  private static final String EARLIER = "tealrun__earlier";
  private static final String TIMELINE = "tealrun__timeline";
  private static final String POINTS = "tealrun__points";
  private static final String SPANS = "tealrun__spans";
  private static final String START =
      "last_value(CASE WHEN tealrun__starts THEN valid_from END IGNORE NULLS) OVER w AS tealrun__start";
  private static final Field DELETED = Field.of(Events.DELETED, DeltaType.Primitive.BOOLEAN);

  private final Versions versions;
  private final Events events;
  private final EventSql sql;
  private final String window;

  /** The columns of an event beside its key and sequence. */
  private final List<Field> values;

  EventHistory(Versions versions) {
    this.versions = versions;
    this.events = versions.events();
    this.sql = events.sql();
    this.window =
        "WINDOW w AS (PARTITION BY %s ORDER BY valid_from ASC NULLS LAST)".formatted(sql.key());
    this.values =
        Stream.concat(versions.tracked().stream(), versions.untracked().stream()).toList();
  }

  /**
   * Fills {@link Versions#OLD} with the versions that the events can affect, and {@link
   * MergeJoin#SOURCE} with what takes their place. Tells whether any event is new to the log.
   */
  boolean fill(String table) {
    if (sql.count(Events.TABLE) == 0) {
      versions.keepOld(table, "false");
      sql.keep(MergeJoin.SOURCE, "FROM " + Versions.OLD);
      return false;
    }
    var log =
        new KeyedState(
            events.write().transaction(),
            sql,
            KeyedState.Kind.EVENTS,
            Stream.concat(Stream.of(DELETED), versions.untracked().stream()).toList());
    sql.keep(KEYS, "SELECT DISTINCT " + sql.key() + " FROM " + Events.TABLE);
    String first = "(SELECT min(valid_from) FROM " + Events.TABLE + ")";
    versions.keepOld(affected(table), "valid_to IS NULL OR valid_to >= " + first);
    sql.keep(LOGGED, "FROM " + affected(log.rows(KEYS, Versions.OLD)));
    recall();
    String same = sql.sameEvent("t", "e");
    events.refuseRewritten(
        "%s e JOIN %s t ON %s WHERE t.tealrun__certain AND %s"
            .formatted(Events.TABLE, EARLIER, same, differ(events.known(versions.tracked()))));
    String ofLog =
        versions.untracked().stream()
            .map(
                column ->
                    " OR (t.%s AND %s)"
                        .formatted(
                            KeyedState.has(column), EventSql.differ(List.of(column), "t", "e")))
            .collect(joining("", "(false", ")"));
    events.refuseRewritten(
        "%s e JOIN %s t ON %s WHERE NOT e.%4$s AND NOT t.%4$s AND %5$s"
            .formatted(Events.TABLE, LOGGED, same, Events.DELETED, ofLog));
    sql.keep(
        TIMELINE,
        """
        SELECT %1$s, coalesce(t.tealrun__pinned, false) AS tealrun__pinned FROM %3$s e LEFT JOIN %4$s t ON %5$s
        UNION ALL
        SELECT %2$s, tealrun__pinned FROM %4$s t ANTI JOIN %3$s e ON %5$s"""
            .formatted(eventColumns("e."), eventColumns("t."), Events.TABLE, EARLIER, same));
    if (versions.options().deleteMissing()) {
      closeMissing();
    }
    keepVersions();
    return log.put(
        "(FROM %s e ANTI JOIN %s t ON %s AND NOT %s)"
            .formatted(Events.TABLE, LOGGED, same, differ(versions.untracked())));
  }

  /** The rows of the events' keys, or of all keys where a missing one counts too. */
  private String affected(String rows) {
    return versions.options().deleteMissing() ? rows : sql.withKeysOf(rows, KEYS);
  }

  /**
   * Adds a delete for each current key that the events lack, where they are all the rows of one
   * version of the source and are dated by it. False if there is no event to take the date from.
   */
  boolean endMissingKeys(String table) {
    if (sql.count(Events.TABLE) == 0) {
      return false;
    }
    String now = "(SELECT max(valid_from) FROM " + Events.TABLE + ")";
    sql.refuse(
        "SELECT %s, valid_from, valid_to FROM %s WHERE coalesce(valid_to, valid_from) > %s"
            .formatted(sql.key(), table, now),
        "Its history goes further than the source's, so the source's rows would not become current. If the source was replaced, write to a new table. It goes further in ");
    sql.keep(
        Events.TABLE,
        "FROM %1$s UNION ALL BY NAME SELECT %2$s, %3$s AS valid_from, true AS %4$s FROM %5$s t ANTI JOIN %1$s e ON %6$s WHERE valid_to IS NULL"
            .formatted(
                Events.TABLE,
                EventSql.typed(sql.keys()),
                now,
                Events.DELETED,
                table,
                sql.sameKey("t", "e")));
    return true;
  }

  private String differ(List<Field> columns) {
    return "(t.%1$s IS DISTINCT FROM e.%1$s OR (NOT e.%1$s AND %2$s))"
        .formatted(Events.DELETED, EventSql.differ(columns, "t", "e"));
  }

  private String eventColumns(String prefix) {
    return EventSql.names(
        prefix, Stream.of(sql.identity(), values, List.of(DELETED)).flatMap(List::stream).toList());
  }

  /**
   * Has an event for each start and end of a version and each entry of the log, so the table counts
   * even if something else wrote it. One outside every version is a delete, though not a certain
   * one unless it is logged as such. A version that began without a change in what is tracked now
   * is pinned, so that tracking less loses no history.
   */
  private void recall() {

    String untracked =
        versions.untracked().stream()
            .map(
                column ->
                    ", CASE WHEN l.%1$s AND NOT l.%3$s AND tealrun__followed THEN l.%2$s ELSE t.%2$s END AS %2$s"
                        .formatted(
                            KeyedState.has(column), identifier(column.name()), Events.DELETED))
            .collect(joining());
    // A step each, since DuckDB spills less well when joins and windows share a statement.
    // The end of a version starts a gap, which no version joins.
    sql.keep(
        POINTS,
        """
        SELECT %1$s, valid_from, bool_or(tealrun__starts) AS tealrun__starts
        FROM (SELECT %1$s, valid_from, true AS tealrun__starts FROM %2$s
              UNION ALL SELECT %1$s, valid_to, true FROM %2$s WHERE valid_to IS NOT NULL
              UNION ALL SELECT %1$s, valid_from, false FROM %3$s)
        GROUP BY %1$s, valid_from"""
            .formatted(sql.key(), Versions.OLD, LOGGED));
    sql.keep(
        POINTS,
        "SELECT *, lead(valid_from) OVER w AS tealrun__next, %s FROM %s %s"
            .formatted(START, POINTS, window));
    sql.keep(
        SPANS,
        "SELECT *, lag(valid_to) OVER w IS NOT DISTINCT FROM valid_from AND NOT %s AS tealrun__pinned FROM %s %s"
            .formatted(EventSql.differsFromPrevious(versions.tracked()), Versions.OLD, window));
    sql.keep(
        POINTS,
        """
        SELECT %s%s, t.valid_from IS NOT NULL AS tealrun__covered,
          p.tealrun__next IS DISTINCT FROM t.valid_to AS tealrun__followed,
          p.tealrun__starts AND t.tealrun__pinned AS tealrun__pinned
        FROM %s p LEFT JOIN %s t ON %s AND t.valid_from IS NOT DISTINCT FROM p.tealrun__start"""
            .formatted(
                EventSql.names("p.", sql.identity()),
                more(values),
                POINTS,
                SPANS,
                sql.sameKey("t", "p")));
    sql.keep(
        EARLIER,
        """
        SELECT %1$s%2$s, NOT tealrun__covered AS %3$s, tealrun__covered OR l.%3$s AS tealrun__certain, tealrun__pinned
        FROM %4$s t LEFT JOIN %5$s l ON %6$s"""
            .formatted(
                EventSql.names("t.", sql.identity()),
                more(versions.tracked()) + untracked,
                Events.DELETED,
                POINTS,
                LOGGED,
                sql.sameEvent("l", "t")));
  }

  private static String more(List<Field> columns) {
    return columns.isEmpty() ? "" : ", " + EventSql.names("t.", columns);
  }

  /** Each sequence is that of a whole snapshot, so a key ends at the next one that lacks it. */
  private void closeMissing() {
    sql.duckdb()
        .execute(
            """
        INSERT INTO %1$s BY NAME
        WITH dates AS (
          SELECT valid_from, lead(valid_from) OVER (ORDER BY valid_from ASC NULLS LAST) AS tealrun__next
          FROM (SELECT valid_from FROM %2$s UNION SELECT valid_from FROM %3$s)),
        followers AS (
          SELECT %4$s, tealrun__next AS valid_from FROM %1$s JOIN dates USING (valid_from)
          WHERE NOT %5$s AND tealrun__next IS NOT NULL)
        SELECT *, true AS %5$s FROM followers e ANTI JOIN %1$s t ON %6$s"""
                .formatted(
                    TIMELINE,
                    LOGGED,
                    Events.TABLE,
                    sql.key(),
                    Events.DELETED,
                    sql.sameEvent("t", "e")));
  }

  /** A version is its last event, from the sequence of its first to that of the next. */
  private void keepVersions() {
    List<String> sequence = versions.options().sequenceBy();
    String dating =
        versions.dating().stream()
            .map(
                column ->
                    ", CAST(%s AS %s) AS %s"
                        .formatted(
                            Validity.part(sequence, column.name()),
                            column.type().sql(),
                            identifier(column.name())))
            .collect(joining());
    sql.keep(
        TIMELINE,
        "SELECT *, %1$s OR coalesce(lag(%1$s) OVER w, true) OR tealrun__pinned OR %2$s AS tealrun__starts FROM %3$s %4$s"
            .formatted(
                Events.DELETED,
                EventSql.differsFromPrevious(versions.tracked()),
                TIMELINE,
                window));
    sql.keep(
        MergeJoin.SOURCE,
        """
        SELECT %1$s%2$s, valid_from, valid_to
        FROM (SELECT * EXCLUDE (valid_from), tealrun__start AS valid_from
              FROM (SELECT *, lead(valid_from) OVER w AS valid_to, %3$s FROM %4$s %5$s
                    QUALIFY NOT %6$s AND coalesce(lead(tealrun__starts) OVER w, true)))"""
            .formatted(
                EventSql.names("", Stream.concat(sql.keys().stream(), values.stream()).toList()),
                dating,
                START,
                TIMELINE,
                window,
                Events.DELETED));
  }
}
