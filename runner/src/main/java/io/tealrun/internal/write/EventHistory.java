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
  private static final String LOGGED = "tealrun_logged";
  private static final String EARLIER = "tealrun_earlier";
  private static final String TIMELINE = "tealrun_timeline";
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
            "events",
            sql.identity(),
            Stream.concat(Stream.of(DELETED), versions.untracked().stream()).toList());
    String first = "(SELECT min(valid_from) FROM " + Events.TABLE + ")";
    versions.keepOld(
        versions.rowsFor(table, Events.TABLE), "valid_to IS NULL OR valid_to >= " + first);
    sql.keep(LOGGED, "FROM " + versions.rowsFor(log.rows(), Events.TABLE));
    recall();
    String same = sql.sameEvent("t", "e");
    events.refuseRewritten(
        "%s e JOIN %s t ON %s WHERE t.tealrun_certain AND %s"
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
        SELECT %1$s, coalesce(t.tealrun_pinned, false) AS tealrun_pinned FROM %3$s e LEFT JOIN %4$s t ON %5$s
        UNION ALL
        SELECT %2$s, tealrun_pinned FROM %4$s t ANTI JOIN %3$s e ON %5$s"""
            .formatted(eventColumns("e."), eventColumns("t."), Events.TABLE, EARLIER, same));
    if (versions.options().deleteMissing()) {
      closeMissing();
    }
    sql.keep(MergeJoin.SOURCE, spans());
    return log.put(
        "(FROM %s e ANTI JOIN %s t ON %s AND NOT %s)"
            .formatted(Events.TABLE, LOGGED, same, differ(versions.untracked())));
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
    String tracked =
        versions.tracked().stream()
            .map(column -> ", t." + identifier(column.name()))
            .collect(joining());
    String untracked =
        versions.untracked().stream()
            .map(
                column ->
                    ", CASE WHEN l.%1$s AND NOT l.%3$s AND p.tealrun_next IS DISTINCT FROM t.valid_to THEN l.%2$s ELSE t.%2$s END AS %2$s"
                        .formatted(
                            KeyedState.has(column), identifier(column.name()), Events.DELETED))
            .collect(joining());
    sql.keep(
        EARLIER,
        """
        WITH marks AS (
          SELECT %1$s, valid_from, bool_or(tealrun_starts) AS tealrun_starts
          FROM (SELECT %1$s, valid_from, true AS tealrun_starts FROM %2$s
                UNION ALL SELECT %1$s, valid_to, false FROM %2$s WHERE valid_to IS NOT NULL
                UNION ALL SELECT %1$s, valid_from, false FROM %3$s)
          GROUP BY %1$s, valid_from),
        points AS (
          SELECT *, lead(valid_from) OVER w AS tealrun_next,
            last_value(CASE WHEN tealrun_starts THEN valid_from END IGNORE NULLS) OVER w AS tealrun_start
          FROM marks %4$s),
        spans AS (
          SELECT *, lag(valid_to) OVER w IS NOT DISTINCT FROM valid_from AND NOT %5$s AS tealrun_pinned
          FROM %2$s %4$s)
        SELECT %6$s%7$s, t.valid_from IS NULL AS %8$s,
          t.valid_from IS NOT NULL OR l.%8$s AS tealrun_certain,
          p.tealrun_starts AND t.tealrun_pinned AS tealrun_pinned
        FROM points p
        LEFT JOIN spans t ON %9$s AND t.valid_from = p.tealrun_start
          AND (t.valid_to IS NULL OR p.valid_from < t.valid_to)
        LEFT JOIN %3$s l ON %10$s"""
            .formatted(
                sql.key(),
                Versions.OLD,
                LOGGED,
                window,
                EventSql.differsFromPrevious(versions.tracked()),
                EventSql.names("p.", sql.identity()),
                tracked + untracked,
                Events.DELETED,
                sql.sameKey("t", "p"),
                sql.sameEvent("l", "p")));
  }

  /** Each sequence is that of a whole snapshot, so a key ends at the next one that lacks it. */
  private void closeMissing() {
    sql.duckdb()
        .execute(
            """
        INSERT INTO %1$s BY NAME
        WITH dates AS (
          SELECT valid_from, lead(valid_from) OVER (ORDER BY valid_from ASC NULLS LAST) AS tealrun_next
          FROM (SELECT valid_from FROM %2$s UNION SELECT valid_from FROM %3$s)),
        followers AS (
          SELECT %4$s, tealrun_next AS valid_from FROM %1$s JOIN dates USING (valid_from)
          WHERE NOT %5$s AND tealrun_next IS NOT NULL)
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
  private String spans() {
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
    return """
        WITH marked AS (
          SELECT *, %1$s OR coalesce(lag(%1$s) OVER w, true) OR tealrun_pinned OR %2$s AS tealrun_starts
          FROM %3$s %4$s)
        SELECT %5$s%6$s, valid_from, valid_to
        FROM (SELECT * EXCLUDE (valid_from), tealrun_start AS valid_from
              FROM (SELECT *, lead(valid_from) OVER w AS valid_to,
                      last_value(CASE WHEN tealrun_starts THEN valid_from END IGNORE NULLS) OVER w AS tealrun_start
                    FROM marked %4$s
                    QUALIFY NOT %1$s AND coalesce(lead(tealrun_starts) OVER w, true)))"""
        .formatted(
            Events.DELETED,
            EventSql.differsFromPrevious(versions.tracked()),
            TIMELINE,
            window,
            EventSql.names("", Stream.concat(sql.keys().stream(), values.stream()).toList()),
            dating);
  }
}
